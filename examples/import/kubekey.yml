apiVersion: kubekey.kubesphere.io/v1
kind: Inventory
metadata:
  name: racks
spec:
  hosts:
    rack-1:
      connector:
        { type: ssh, host: 192.0.2.7, user: ops, password: rack-password }
  groups:
    racks: { hosts: [rack-1, localhost] }
---
apiVersion: kubekey.kubesphere.io/v1
kind: Config
metadata:
  name: racks
spec:
  agent_version: 1.10
  mirror: { enabled: yes, password: mirror-password }
---
apiVersion: kubekey.kubesphere.io/v1
kind: Pipeline
metadata:
  name: racks
spec:
  project:
    addr: https://git.example.com/racks.git
    branch: main
    token: git-token
  playbook: playbooks/check.yaml
  inventoryRef: { name: racks }
  configRef: { name: racks }
  jobSpec: { schedule: 0 4 * * *, activeDeadlineSeconds: 600 }
