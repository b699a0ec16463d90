{{- if .Values.serve.kubekey }}
{{- range .Values.namespaces }}
{{- $metadata := dict "name" "kk-executor" "namespace" . "labels" (include "slipway.labels" $ | fromYaml) | toJson }}
---
apiVersion: v1
kind: ServiceAccount
metadata: {{ $metadata }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {{ $metadata }}
rules:
  - apiGroups: [kubekey.kubesphere.io]
    resources: [configs, inventories, pipelines, playbooks]
    verbs: [get, list]
  - apiGroups: [kubekey.kubesphere.io]
    resources: [pipelines/status, playbooks/status]
    verbs: [update, patch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {{ $metadata }}
roleRef: { apiGroup: rbac.authorization.k8s.io, kind: Role, name: kk-executor }
subjects:
  - { kind: ServiceAccount, name: kk-executor, namespace: {{ . | quote }} }
{{- end }}
{{- end }}
