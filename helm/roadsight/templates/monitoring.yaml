{{- with .Values.monitoring }}
{{- if .enabled }}
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  {{- include "roadsight.metadata" (list $ "") | nindent 2 }}
    {{- with .labels }}
    {{- toYaml . | nindent 4 }}
    {{- end }}
spec:
  jobLabel: app.kubernetes.io/name
  selector:
    matchLabels:
      {{- include "roadsight.selector" (list $ "") | nindent 6 }}
  endpoints:
    - port: metrics
      interval: {{ .interval }}
      relabelings:
        - sourceLabels: [__meta_kubernetes_service_label_app_kubernetes_io_component]
          targetLabel: stage
---
{{- /* Each release's alerts look at its own namespace alone. */}}
{{- $scoped := printf "job=\"roadsight\", namespace=%q" $.Release.Namespace }}
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  {{- include "roadsight.metadata" (list $ "") | nindent 2 }}
    {{- with .labels }}
    {{- toYaml . | nindent 4 }}
    {{- end }}
spec:
  {{- $.Files.Get "files/alerts.yml" | replace "job=\"roadsight\"" $scoped | nindent 2 }}
{{- end }}
{{- if .dashboards.enabled }}
---
apiVersion: v1
kind: ConfigMap
metadata:
  {{- include "roadsight.metadata" (list $ "dashboards") | nindent 2 }}
    {{- with .dashboards.labels }}
    {{- toYaml . | nindent 4 }}
    {{- end }}
data:
  {{- range $path, $content := $.Files.Glob "files/dashboards/*.json" }}
  roadsight-{{ base $path }}: {{ toString $content | quote }}
  {{- end }}
{{- end }}
{{- end }}
