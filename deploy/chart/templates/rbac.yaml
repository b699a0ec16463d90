{{- include "slipway.grant" (dict "root" $ "scope" "cluster" "suffix" "cluster") }}
{{- include "slipway.grant" (dict "root" $ "scope" "systemNamespace" "suffix" "system" "namespace" .Release.Namespace) }}
{{- range .Values.namespaces }}
{{- include "slipway.grant" (dict "root" $ "scope" "buildNamespace" "suffix" "builds" "namespace" .) }}
{{- end }}
