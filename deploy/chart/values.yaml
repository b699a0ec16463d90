# The namespaces that builds run in: the same as `slipway.clusters[].namespaces`
# in Backstage's configuration. They must exist.
namespaces: []

# Who gets the rights beside the service account `slipway`, such as the account
# of a Backstage that runs in this cluster:
#   - { kind: ServiceAccount, name: backstage, namespace: backstage }
additionalSubjects: []

# Adds the rights that a cluster with `imageBuilder: openshift` needs.
openshift: false
