apiVersion: backstage.io/v1alpha1
kind: Component
metadata:
  name: playground
  description: Has no builds, so that you can make one in the form
  annotations:
    slipway.dev/namespace: demo
spec:
  type: tool
  lifecycle: experimental
  owner: group:default/guests
