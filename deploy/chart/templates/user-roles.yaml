{{- range $namespace := .Values.namespaces }}
{{- range $role := list "viewer" "editor" }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: slipway-{{ $role }}
  namespace: {{ $namespace | quote }}
  labels:
    {{- include "slipway.labels" $ | nindent 4 }}
rules:
  {{- include (print "slipway.rules." $role) (dict "root" $) | nindent 2 }}
{{- end }}
{{- end }}
