# The project is the folder repo/ beside this file.
apiVersion: slipway.dev/v1alpha1
kind: Inventory
metadata:
  name: sites
spec:
  vars:
    # The demo has no machines, so every host is the pod itself. Real ones take
    # ansible_host, credentials and knownHosts instead.
    ansible_connection: local
    ntp_server: time.example.com
  hosts:
    harbour-1: {}
    harbour-2: {}
    depot-1: {}
  groups:
    harbour:
      hosts: [harbour-1, harbour-2]
      vars: { ntp_server: time.harbour.example.com }
    depot:
      hosts: [depot-1]
    sites:
      groups: [harbour, depot]
---
apiVersion: slipway.dev/v1alpha1
kind: Pipeline
metadata:
  name: site-config
  annotations:
    slipway.dev/entity: component:default/site-config
spec:
  project:
    addr: https://git.example.com/site-config.git
  playbook: site.yml
  inventoryRef: { name: sites }
  limit: $(PARAM_SITE)
  parameters:
    - name: site
      default: sites
      enum: [sites, harbour, depot]
    - name: max-drift
      description: Seconds that a clock may be off. Above 5, a task fails.
      default: '2'
  outputs:
    results: [hosts]
    files: [ntp.txt]
  jobSpec:
    schedule: 30 2 * * *
    timeZone: Europe/Oslo
