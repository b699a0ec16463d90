{{- if .Values.executor.create }}
{{- range .Values.namespaces }}
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: {{ $.Values.executor.name | quote }}
  namespace: {{ . | quote }}
  labels:
    {{- include "slipway.labels" $ | nindent 4 }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  # A binding's role cannot change, so another role gets another name.
  name: {{ printf "%s:%s" $.Values.executor.name $.Values.executor.clusterRole | quote }}
  namespace: {{ . | quote }}
  labels:
    {{- include "slipway.labels" $ | nindent 4 }}
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: {{ $.Values.executor.clusterRole | quote }}
subjects:
  - kind: ServiceAccount
    name: {{ $.Values.executor.name | quote }}
    namespace: {{ . | quote }}
{{- end }}
{{- end }}
