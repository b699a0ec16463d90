# shellcheck shell=bash
# The demo's own cluster. existing.sh has the same functions.

check_cluster() { check_cluster_prerequisites; }

# Sets cluster_exports and toolbox_image.
# shellcheck disable=SC2034 # scripts/demo reads what this sets.
start_cluster() {
  cluster_exports=$(cluster up --owner $$) || die "the cluster did not start."
  eval "$cluster_exports"
  export NO_PROXY=${NO_PROXY:+$NO_PROXY,}${REGISTRY%:*}
  toolbox_image=$(demo_tool images announce)
}

# The images follow behind, and the runs that need them wait. Started sooner, they slow the fetching of packages.
# shellcheck disable=SC2034 # scripts/demo reads what this sets.
fill_cluster() {
  spawn demo_tool images publish
  images_job=$!
  demo_tool fill local
}

watch_cluster() { cluster wait; }

remove_cluster() { cluster down; }
