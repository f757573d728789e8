{{/* Short enough for the longest suffix to fit a DNS label. */}}
{{- define "roadsight.name" -}}
{{- $name := ternary .Release.Name (printf "%s-roadsight" .Release.Name) (contains "roadsight" .Release.Name) -}}
{{- $name | trunc 50 | trimSuffix "-" -}}
{{- end -}}

{{- define "roadsight.image" -}}
{{ .Values.image.repository }}:{{ .Values.image.tag | default .Chart.AppVersion }}
{{- end -}}

{{/* These three take a list of the root and a component's name, or "" for them all. */}}
{{- define "roadsight.selector" -}}
{{- $root := first . -}}
app.kubernetes.io/name: roadsight
app.kubernetes.io/instance: {{ $root.Release.Name | quote }}
{{- with last . }}
app.kubernetes.io/component: {{ . }}
{{- end }}
{{- end -}}

{{- define "roadsight.labels" -}}
{{- $root := first . -}}
{{ include "roadsight.selector" . }}
app.kubernetes.io/version: {{ $root.Chart.AppVersion | quote }}
app.kubernetes.io/managed-by: {{ $root.Release.Service }}
{{- end -}}

{{- define "roadsight.metadata" -}}
{{- $root := first . -}}
name: {{ include "roadsight.name" $root }}{{ with last . }}-{{ . }}{{ end }}
namespace: {{ $root.Release.Namespace | quote }}
labels:
  {{- include "roadsight.labels" . | nindent 2 }}
{{- end -}}

{{/* One of `services`, over `defaults`, as YAML. */}}
{{- define "roadsight.service" -}}
{{- $values := (first .).Values -}}
{{- mergeOverwrite (deepCopy $values.defaults) (get $values.services (last .)) | toYaml -}}
{{- end -}}

{{/* The topic that each stage reads. */}}
{{- define "roadsight.sources" -}}
detection: packets
tracking: detections
attributes: tracks
axles: described
reid: finished
{{- end -}}

{{/* What each component may reach. It is given the secrets of these alone. */}}
{{- define "roadsight.needs" -}}
gateway: [site, postgres, pictures, models, services]
ingest: [site, kafka, postgres, pictures, redis, cameras]
detection: [site, kafka, postgres, redis, models]
tracking: [site, kafka, postgres, redis]
attributes: [site, kafka, models]
axles: [site, kafka, models]
reid: [site, kafka, postgres, pictures, models]
migrate: [kafka, postgres, pictures]
triton: [site, models]
{{- end -}}
