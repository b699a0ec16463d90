apiVersion: backstage.io/v1alpha1
kind: Component
metadata:
  name: hello-app
  description: Two images from one repository, of which one is deployed
  annotations:
    slipway.dev/namespace: demo
spec:
  type: service
  lifecycle: experimental
  owner: group:default/guests
