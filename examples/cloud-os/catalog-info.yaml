apiVersion: backstage.io/v1alpha1
kind: Component
metadata:
  name: cloud-os
  description: An ISO and a cloud disk, each booted before it is published
  annotations:
    slipway.dev/namespace: demo
spec:
  type: os-image
  lifecycle: experimental
  owner: group:default/guests
