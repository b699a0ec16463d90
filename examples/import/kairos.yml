apiVersion: build.kairos.io/v1alpha2
kind: OSArtifact
metadata:
  name: kiosk
spec:
  image:
    ref: registry.example.com/kairos/kiosk:3.6
  artifacts:
    iso: true
    cloudConfigRef: { name: kiosk-config, key: userdata }
  podLabels: { team: retail }
