apiVersion: v1
kind: ServiceAccount
metadata:
  name: slipway
  namespace: {{ .Release.Namespace | quote }}
  labels:
    {{- include "slipway.labels" . | nindent 4 }}
