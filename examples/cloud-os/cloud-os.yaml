apiVersion: slipway.dev/v1alpha1
kind: OSArtifact
metadata:
  name: cloud-os
  annotations:
    slipway.dev/entity: component:default/cloud-os
spec:
  runPolicy: Manual
  # Shows it as out of date when the base image's tag moves. With OnChange, it would build again.
  pollInterval: 10m
  dockerfile: |
    FROM registry.example.com/slipway/dracut-live:12
    RUN echo cloud-os >/etc/hostname
  osRelease: |
    ID=cloud-os
    PRETTY_NAME="Cloud OS"
  iso: true
  cloudImage: true
  diskSize: 512
  verify:
    firmware: uefi
  systemImage:
    registry: registry.example.com
    repository: demo/cloud-os-system
    tag: ${RUN_NUMBER}
  exporters:
    - template:
        spec:
          containers:
            - name: check
              image: registry.example.com/busybox:1
              workingDir: /artifacts
              command: [sha256sum, -c, cloud-os.iso.sha256]
