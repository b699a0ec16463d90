apiVersion: backstage.io/v1alpha1
kind: Component
metadata:
  name: other-team
  description: A pipeline in a namespace that the guest does not own
  annotations:
    slipway.dev/namespace: restricted
spec:
  type: service
  lifecycle: experimental
  owner: group:default/other-team
