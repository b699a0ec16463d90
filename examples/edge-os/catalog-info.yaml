apiVersion: backstage.io/v1alpha1
kind: Component
metadata:
  name: edge-os
  description: A Debian live system, built into a bootable ISO
  annotations:
    slipway.dev/namespace: demo
spec:
  type: os-image
  lifecycle: experimental
  owner: group:default/guests
