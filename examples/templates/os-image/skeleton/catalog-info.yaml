apiVersion: backstage.io/v1alpha1
kind: Component
metadata:
  name: ${{ values.name }}
  annotations:
    slipway.dev/namespace: ${{ values.namespace }}
spec:
  type: ${{ values.type }}
  lifecycle: experimental
  owner: ${{ values.owner }}
