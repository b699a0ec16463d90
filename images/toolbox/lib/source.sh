# shellcheck shell=bash
# Unpacks an OS image from the layout source/ into rootfs/. Needs registry.sh and rootfs.sh.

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
  actual=$(skopeo inspect --config oci:source:image | jq --raw-output .architecture)
  [[ $actual == "$ARCH" ]] ||
    fail WrongArchitecture "$SOURCE_NAME is for $actual, not $ARCH." 'Correct arch, or name another image.'
}

unpack_source() {
  local layer
  check_architecture
  for layer in "${BUNDLE_LAYERS[@]}"; do umoci raw add-layer --image source:image "$layer" || return; done
  say 'Unpacking the root filesystem'
  umoci --log=error raw unpack --image source:image rootfs
}

# unpack_from_registry REFERENCE PINNED_IMAGE. A stream cannot be resumed, so after a failure it pulls first.
unpack_from_registry() {
  local feeder status=0
  exec 3< <(exec python3 "$LIB/stream_image.py" skopeo --insecure-policy --override-arch "$ARCH" \
    --registries-conf "$CONTAINERS_REGISTRIES_CONF" "$2" source)
  feeder=$!
  { read -r -u 3 _ && unpack_source; } || status=$?
  kill $feeder 2>/dev/null || true
  ((status != 0)) || return 0

  say 'The image could not be streamed; pulling it whole'
  rm -rf source rootfs
  copy_image "$1" "$2" source
  unpack_source
}
