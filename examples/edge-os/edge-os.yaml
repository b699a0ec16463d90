apiVersion: v1
kind: Secret
metadata:
  name: edge-os-cloud-config
  labels:
    slipway.dev/secret: build
stringData:
  userdata: |
    #cloud-config
    hostname: edge-device
    bootcmd:
      - echo "Configured by Slipway" > /dev/ttyS0
---
apiVersion: slipway.dev/v1alpha1
kind: OSArtifact
metadata:
  name: edge-os
  annotations:
    slipway.dev/entity: component:default/edge-os
spec:
  # Without this line, it builds now and whenever the spec or the cloud config changes.
  runPolicy: Manual
  imageName: registry.example.com/slipway/debian-live:12
  iso: true
  cloudConfigRef:
    name: edge-os-cloud-config
  outputImage:
    registry: registry.example.com
    repository: demo/edge-os
    tag: ${RUN_NUMBER}
