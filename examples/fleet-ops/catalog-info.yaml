apiVersion: backstage.io/v1alpha1
kind: Component
metadata:
  name: fleet-ops
  description: A pipeline with parameters, which you can also make fail or cancel
  annotations:
    slipway.dev/namespace: demo
spec:
  type: tool
  lifecycle: experimental
  owner: group:default/guests
