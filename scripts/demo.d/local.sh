# shellcheck shell=bash
# The demo's own cluster. existing.sh has the same functions.

check_cluster() { check_cluster_prerequisites; }

# Sets cluster_exports and toolbox_image.
start_cluster() {
  start_job cluster prepare
  local images_job=$!
  cluster_exports=$(cluster up --owner $$) || die "the cluster did not start."
  eval "$cluster_exports"
  export NO_PROXY=${NO_PROXY:+$NO_PROXY,}${REGISTRY%:*}
  wait "$images_job" || die "the images could not be built."
  progress "Pushing the images"
  # shellcheck disable=SC2034 # scripts/demo reads it.
  toolbox_image=$(cluster images | grep /slipway/toolbox:)
}

fill_cluster() { demo_tool fill local; }

watch_cluster() { cluster wait; }

remove_cluster() { cluster down; }
