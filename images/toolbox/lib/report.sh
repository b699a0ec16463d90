# shellcheck shell=bash
# How a step talks to Slipway: one JSON document in its termination log.

REPORT_FILE=${SLIPWAY_REPORT_FILE:-/dev/termination-log}

say() { printf '==> %s\n' "$*"; }

# report JQ_ARGUMENT...: writes what `jq --null-input` makes of the arguments.
report() { jq --null-input --compact-output "$@" >"$REPORT_FILE"; }

# fail REASON MESSAGE HINT
fail() {
  printf 'Error: %s\n%s\n' "$2" "$3" >&2
  # shellcheck disable=SC2016 # These are jq's variables.
  report --arg reason "$1" --arg message "$2" --arg hint "$3" \
    '{failure: {$reason, message: $message[:900], $hint}}'
  exit 1
}

# report_image FIELD REFERENCE DIGEST
report_image() {
  # shellcheck disable=SC2016 # These are jq's variables.
  report --arg field "$1" --arg reference "$2" --arg digest "$3" \
    '{$reference, $digest} | {($field): (if $field == "artifact" then . else [.] end)}'
}

# Succeeds if PATH, with every link followed, stays inside ROOT: is_inside ROOT PATH
is_inside() {
  [[ $(realpath --canonicalize-missing -- "$2") == "$(realpath -- "$1")"/* ]]
}
