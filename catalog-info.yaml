apiVersion: backstage.io/v1alpha1
kind: Component
metadata:
  name: slipway
  description: Builds OS images, kernel modules and pipelines on Kubernetes, from Backstage
spec:
  type: library
  lifecycle: experimental
  owner: group:default/guests
