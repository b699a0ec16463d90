# shellcheck shell=bash disable=SC2154 # scripts/demo sets what is not set here.
# A cluster that exists already. local.sh has the same functions.

check_cluster() {
  need kubectl "install it."
  need helm "install it."
  need openssl "install it; it makes the example's signing key."
  has buildah || has podman || need docker "install it, or podman or buildah, to build the images."
  export KUBECONFIG=$kubeconfig REGISTRY=$registry
}

# Sets cluster_exports and toolbox_image.
start_cluster() {
  cluster_exports=$(demo_tool borrow claim "$host_address") || exit
  eval "$cluster_exports"
  progress "Building and pushing the images; the first time takes some minutes"
  start_job demo_tool borrow push-images >"$dir/toolbox-image"
  wait $! || die "the images could not be built."
  # shellcheck disable=SC2034 # scripts/demo reads it.
  toolbox_image=$(<"$dir/toolbox-image")
}

fill_cluster() { demo_tool fill existing; }

# It is someone else's, and the portal waits for it when it is away.
watch_cluster() { while sleep 60; do :; done; }

remove_cluster() { demo_tool borrow remove; }
