{{- include "slipway.grant" (dict "root" $ "scope" "cluster" "suffix" "cluster") }}
{{- include "slipway.grant" (dict "root" $ "scope" "systemNamespace" "suffix" "system" "namespace" .Release.Namespace) }}
{{- if .Values.storageClass }}
{{- include "slipway.grant" (dict "root" $ "scope" "storageClass" "suffix" "storage-class") }}
{{- end }}
{{- range .Values.namespaces }}
{{- include "slipway.grant" (dict "root" $ "scope" "buildNamespace" "suffix" "builds" "namespace" .) }}
{{- $namespace := . }}
{{- range $system := list "kairos" "kmm" "kubekey" }}
{{- if get $.Values.serve $system }}
{{- include "slipway.grant" (dict "root" $ "scope" $system "suffix" $system "namespace" $namespace) }}
{{- end }}
{{- end }}
{{- if $.Values.openshift }}
{{- include "slipway.grant" (dict "root" $ "scope" "openshiftBuilds" "suffix" "openshift-builds" "namespace" .) }}
{{- end }}
{{- end }}
{{- with .Values.serve.korifiNamespace }}
{{- include "slipway.grant" (dict "root" $ "scope" "korifi" "suffix" "korifi" "namespace" .) }}
{{- end }}
{{- range .Values.deployNamespaces }}
{{- include "slipway.grant" (dict "root" $ "scope" "deploy" "suffix" "deploy" "namespace" .) }}
{{- end }}
{{- if .Values.openshift }}
{{- include "slipway.grant" (dict "root" $ "scope" "driverToolkit" "suffix" "driver-toolkit" "namespace" "openshift") }}
{{- end }}
