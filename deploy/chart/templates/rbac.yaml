{{- include "slipway.grant" (dict "root" $ "scope" "cluster" "suffix" "cluster") }}
{{- include "slipway.grant" (dict "root" $ "scope" "systemNamespace" "suffix" "system" "namespace" .Release.Namespace) }}
{{- range .Values.namespaces }}
{{- include "slipway.grant" (dict "root" $ "scope" "buildNamespace" "suffix" "builds" "namespace" .) }}
{{- if $.Values.openshift }}
{{- include "slipway.grant" (dict "root" $ "scope" "openshiftBuilds" "suffix" "openshift-builds" "namespace" .) }}
{{- end }}
{{- end }}
{{- range .Values.deployNamespaces }}
{{- include "slipway.grant" (dict "root" $ "scope" "deploy" "suffix" "deploy" "namespace" .) }}
{{- end }}
{{- if .Values.openshift }}
{{- include "slipway.grant" (dict "root" $ "scope" "driverToolkit" "suffix" "driver-toolkit" "namespace" "openshift") }}
{{- end }}
