apiVersion: backstage.io/v1alpha1
kind: Component
metadata:
  name: site-config
  description: An Ansible playbook that runs every night
  annotations:
    slipway.dev/namespace: demo
spec:
  type: tool
  lifecycle: experimental
  owner: group:default/guests
