apiVersion: slipway.dev/v1alpha1
kind: Pipeline
metadata:
  name: other-team
  namespace: restricted
  annotations:
    slipway.dev/entity: component:default/other-team
spec:
  steps:
    - name: report
      image: registry.example.com/busybox:1
      script: echo "Only the owners of restricted can read this line"
