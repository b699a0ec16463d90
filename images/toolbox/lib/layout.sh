# shellcheck shell=bash
# Writes an OCI image layout by hand. Needs registry.sh.

new_layout() {
  rm -rf "$1"
  mkdir -p "$1/blobs/sha256"
  echo '{"imageLayoutVersion":"1.0.0"}' >"$1/oci-layout"
}

# add_blob LAYOUT MEDIA_TYPE FILE [DIGEST]: links the file in, and prints its descriptor.
add_blob() {
  local digest=${4:-$(digest_of "$3")}
  ln --force "$3" "$1/blobs/sha256/${digest#sha256:}"
  jq --null-input --compact-output --arg mediaType "$2" --arg digest "$digest" \
    --argjson size "$(stat --format=%s "$3")" '{$mediaType, $digest, $size}'
}

# add_manifest LAYOUT CONFIG_DESCRIPTOR: names the layers whose descriptors come on stdin LAYOUT:image.
add_manifest() {
  local type=application/vnd.oci.image.manifest.v1+json
  jq --slurp --compact-output --arg mediaType $type --argjson config "$2" \
    '{schemaVersion: 2, $mediaType, $config, layers: .}' >"$1/manifest"
  add_blob "$1" $type "$1/manifest" | jq '{schemaVersion: 2, manifests:
    [. + {annotations: {"org.opencontainers.image.ref.name": "image"}}]}' >"$1/index.json"
}
