apiVersion: backstage.io/v1alpha1
kind: Component
metadata:
  name: hello-driver
  description: A kernel module, built and signed for each kernel in the fleet
  annotations:
    slipway.dev/namespace: demo
spec:
  type: library
  lifecycle: experimental
  owner: group:default/guests
