# shellcheck shell=bash
# Unpacks an OS image into rootfs/, with its config in source-config.json. Needs registry.sh and rootfs.sh.

# Most systems have these as links. A bundle's folder of that name must go through the link, not replace it.
LINKED_FOLDERS='^\.(/(bin|sbin|lib|lib32|lib64|usr/sbin|var/run|var/lock))?$'
BUNDLE_LAYERS=()

pull_source() {
  pull_image "$1" "$2"
  report_image sources "$1" "$PULLED_DIGEST"
}

pull_bundle() {
  local layer=bundle-${#BUNDLE_LAYERS[@]}.tar
  pull_source "$1" bundle
  umoci --log=error raw unpack --image bundle:image bundle/root
  (cd bundle/root && find . -regextype posix-extended ! \( -type d -regex "$LINKED_FOLDERS" \) -print0) |
    tar_of bundle/root --null --no-recursion --files-from=- >"$layer"
  BUNDLE_LAYERS+=("$layer")
  rm -rf bundle
}

check_architecture() {
  local actual
  actual=$(jq --raw-output .architecture source-config.json)
  [[ $actual == "$ARCH" ]] ||
    fail WrongArchitecture "$SOURCE_NAME is for $actual, not $ARCH." 'Correct arch, or name another image.'
}

unpack_layout() {
  skopeo inspect --config oci:source:image >source-config.json
  check_architecture
  say 'Unpacking the root filesystem'
  umoci --log=error raw unpack --image source:image rootfs
  rm -rf source
}

# unpack_from_registry REFERENCE PINNED_IMAGE. A stream cannot be resumed, so after a failure it pulls first.
unpack_from_registry() {
  run_skopeo --override-arch "$ARCH" inspect --config "docker://$2" >source-config.json || pull_failed "$1"
  check_architecture
  say 'Unpacking the root filesystem'
  python3 -B "$LIB/stream_image.py" skopeo --insecure-policy --override-arch "$ARCH" \
    --registries-conf "$CONTAINERS_REGISTRIES_CONF" "$2" rootfs && return

  say 'The image could not be streamed; pulling it whole'
  rm -rf rootfs rootfs.layer
  copy_image "$1" "$2" source
  unpack_layout
}

lay_bundles() {
  local layer
  ((${#BUNDLE_LAYERS[@]} > 0)) || return 0
  umoci init --layout bundles
  umoci new --image bundles:image
  for layer in "${BUNDLE_LAYERS[@]}"; do umoci raw add-layer --image bundles:image "$layer"; done
  umoci --log=error raw unpack --image bundles:image rootfs
  rm -rf bundles "${BUNDLE_LAYERS[@]}"
}
