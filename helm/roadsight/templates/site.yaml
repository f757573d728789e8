apiVersion: v1
kind: ConfigMap
metadata:
  {{- include "roadsight.metadata" (list . "site") | nindent 2 }}
data:
  site.yaml: {{ toYaml .Values.site | quote }}
---
apiVersion: v1
kind: ServiceAccount
metadata:
  {{- include "roadsight.metadata" (list . "") | nindent 2 }}
  {{- with .Values.serviceAccount.annotations }}
  annotations: {{ toJson . }}
  {{- end }}
