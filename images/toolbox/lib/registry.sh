# shellcheck shell=bash
# Pulling and pushing with skopeo and buildah. Needs report.sh.

# Reads SLIPWAY_REGISTRIES, and merges the Docker configs mounted under /slipway/auth.
configure_registries() {
  local registries=${SLIPWAY_REGISTRIES:-[]} host configs
  TOOL_CONFIG=$(mktemp --directory)
  export CONTAINERS_REGISTRIES_CONF=$TOOL_CONFIG/registries.conf
  export REGISTRY_AUTH_FILE=$TOOL_CONFIG/auth.json

  jq --raw-output '"unqualified-search-registries = [\"docker.io\"]",
    (.[] | select(.insecure) | "[[registry]]\nlocation = \(.host | tojson)\ninsecure = true")' \
    <<<"$registries" >"$CONTAINERS_REGISTRIES_CONF"

  for host in $(jq --raw-output '.[] | select(.caData) | .host' <<<"$registries"); do
    mkdir -p "/etc/containers/certs.d/$host"
    jq --raw-output --arg host "$host" 'first(.[] | select(.host == $host) | .caData)
      | if startswith("-----") then . else @base64d end' \
      <<<"$registries" >"/etc/containers/certs.d/$host/ca.crt"
  done

  mapfile -t configs < <(compgen -G '/slipway/auth/*/config.json' | sort)
  jq --slurp '{auths: (map(.auths // {}) | add // {})}' "${configs[@]}" \
    </dev/null >"$REGISTRY_AUTH_FILE" 2>/dev/null ||
    fail InvalidCredentials 'A registry Secret does not hold a Docker config.' \
      'Make it with kubectl create secret docker-registry.'
}

# add_password IMAGE USER PASSWORD_FILE
add_password() {
  jq --arg host "${1%%/*}" --arg user "$2" --rawfile password "$3" \
    '.auths[$host] = {auth: ("\($user):\($password | sub("\r?\n$"; ""))" | @base64)}' \
    "$REGISTRY_AUTH_FILE" >"$REGISTRY_AUTH_FILE.new"
  mv "$REGISTRY_AUTH_FILE.new" "$REGISTRY_AUTH_FILE"
}

# A name that does not resolve is far more often a mistake.
is_outage() { [[ $1 != *'lookup '* && $1 =~ connection\ (refused|reset)|i/o\ timeout|\ 50[234]($|\ ) ]]; }

# Runs skopeo, through an outage of two minutes, and on failure leaves its last words in SKOPEO_ERROR.
run_skopeo() {
  local deadline=$((SECONDS + 120))
  while true; do
    skopeo --insecure-policy --registries-conf "$CONTAINERS_REGISTRIES_CONF" "$@" \
      2>"$TOOL_CONFIG/errors" && return
    cat "$TOOL_CONFIG/errors" >&2
    SKOPEO_ERROR=$(tail -n 1 "$TOOL_CONFIG/errors" | sed -E 's/.*msg="(.*)"$/\1/; s/\\"/"/g')
    if ((SECONDS > deadline)) || ! is_outage "$SKOPEO_ERROR"; then break; fi
    say 'The registry is away; trying again' >&2
    sleep 5
  done
  [[ $SKOPEO_ERROR != *'no space left'* ]] ||
    fail VolumeFull 'The work volume is full.' 'Give the build a larger volume.'
  return 1
}

was_refused() { grep -qiE 'unauthorized|denied|authentication required|invalid username|forbidden' <<<"$SKOPEO_ERROR"; }

push_failed() {
  ! was_refused || fail PushRefused "The registry refused the push of $1: $SKOPEO_ERROR" \
    "Check that the build names a Secret for that registry, and that its user may push there."
  fail PushFailed "Could not push $1: $SKOPEO_ERROR" 'Check that the registry is up.'
}

pull_failed() {
  ! was_refused || fail PullRefused "The registry refused to give $1: $SKOPEO_ERROR" \
    'Name a Secret that may pull it in imagePullSecrets. Some registries also refuse an image that does not exist.'
  fail ImagePullFailed "Could not pull $1: $SKOPEO_ERROR" \
    'Check the name and tag, and that pods can reach the registry.'
}

# resolve_image REFERENCE: sets PULLED_DIGEST, and PINNED_IMAGE to the name with that digest.
resolve_image() {
  local reference=$1 name=${1%@*}
  [[ ${name##*/} != *:* ]] || name=${name%:*}
  # skopeo takes a tag or a digest, never both.
  [[ $reference != *@* ]] || reference=$name@${reference#*@}

  say "Pulling $1"
  run_skopeo inspect --raw "docker://$reference" >"$TOOL_CONFIG/manifest" || pull_failed "$1"
  PULLED_DIGEST=$(digest_of "$TOOL_CONFIG/manifest")
  PINNED_IMAGE=$name@$PULLED_DIGEST
}

# copy_image REFERENCE PINNED_IMAGE LAYOUT: fetches it as LAYOUT:image.
copy_image() {
  run_skopeo ${ARCH:+--override-arch "$ARCH"} copy --retry-times 2 --remove-signatures \
    "docker://$2" "oci:$3:image" || pull_failed "$1"
}

# pull_image REFERENCE LAYOUT: both of the above.
pull_image() {
  resolve_image "$1"
  copy_image "$1" "$PINNED_IMAGE" "$2"
}

# push_image LAYOUT REFERENCE [FLAG...]: pushes LAYOUT:image, and sets PUSHED_DIGEST.
push_image() {
  say "Pushing $2"
  run_skopeo copy --digestfile "$TOOL_CONFIG/digest" "${@:3}" "oci:$1:image" "docker://$2" || push_failed "$2"
  PUSHED_DIGEST=$(<"$TOOL_CONFIG/digest")
  say "Pushed $PUSHED_DIGEST"
}

# Reports the images that slipway-build-image started from, so that they can be polled.
report_base_images() {
  local reference
  while read -r reference; do
    (($(wc --bytes <<<"$REPORT$reference") + 120 < REPORT_BYTES)) || break
    if run_skopeo inspect --raw "docker://$reference" >"$TOOL_CONFIG/manifest" </dev/null; then
      report_image sources "$reference" "$(digest_of "$TOOL_CONFIG/manifest")"
    fi
  done < <(head -n 8 "$1/base-images")
}

digest_of() { printf 'sha256:%s' "$(openssl dgst -sha256 -r <"$1" | cut -d' ' -f1)"; }
