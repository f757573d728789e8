{{/* Takes a list of the root, a component's name, and variables that override ours. */}}
{{- define "roadsight.environment" -}}
{{- $root := first . -}}
{{- $name := index . 1 -}}
{{- $values := $root.Values -}}
{{- $full := include "roadsight.name" $root -}}
{{- $needs := get (include "roadsight.needs" . | fromYaml) $name -}}
{{- $plain := dict "ROADSIGHT_PREFIX" $values.prefix "ROADSIGHT_LOG_LEVEL" $values.logLevel -}}
{{- $secret := dict -}}
{{- $wholeSecrets := list -}}

{{- if has "site" $needs -}}
  {{- $_ := set $plain "ROADSIGHT_CONFIG" "/site/site.yaml" -}}
{{- end -}}

{{- if has "kafka" $needs -}}
  {{- $kafka := $values.kafka -}}
  {{- $_ := set $plain "ROADSIGHT_KAFKA" (join "," $kafka.brokers) -}}
  {{- $_ := set $plain "ROADSIGHT_KAFKA_SECURITY" $kafka.security -}}
  {{- $_ := set $plain "ROADSIGHT_KAFKA_PARTITIONS" (int $kafka.partitions) -}}
  {{- $_ := set $plain "ROADSIGHT_KAFKA_REPLICAS" (int $kafka.replicas) -}}
  {{- $_ := set $plain "ROADSIGHT_VIDEO_RETENTION_S" (int $kafka.videoRetentionSeconds) -}}
  {{- if hasPrefix "SASL" $kafka.security -}}
    {{- $_ := set $plain "ROADSIGHT_KAFKA_MECHANISM" $kafka.mechanism -}}
    {{- $_ := set $secret "ROADSIGHT_KAFKA_USERNAME" (dict "name" $kafka.existingSecret "key" "username") -}}
    {{- $_ := set $secret "ROADSIGHT_KAFKA_PASSWORD" (dict "name" $kafka.existingSecret "key" "password") -}}
  {{- end -}}
  {{- if $kafka.tls.caSecret -}}
    {{- $_ := set $plain "ROADSIGHT_KAFKA_CA_FILE" "/kafka/ca/ca.crt" -}}
  {{- end -}}
  {{- if $kafka.tls.clientSecret -}}
    {{- $_ := set $plain "ROADSIGHT_KAFKA_CERT_FILE" "/kafka/client/tls.crt" -}}
    {{- $_ := set $plain "ROADSIGHT_KAFKA_KEY_FILE" "/kafka/client/tls.key" -}}
  {{- end -}}
{{- end -}}

{{- if has "postgres" $needs -}}
  {{- $_ := set $secret "ROADSIGHT_STORE" (dict "name" $values.postgres.existingSecret "key" $values.postgres.urlKey) -}}
{{- end -}}
{{- if eq $name "migrate" -}}
  {{- $_ := set $secret "ROADSIGHT_DASHBOARD_PASSWORD" (dict "name" $values.postgres.existingSecret "key" $values.postgres.dashboardPasswordKey "optional" true) -}}
{{- end -}}

{{- if has "redis" $needs -}}
  {{- $_ := set $secret "ROADSIGHT_REDIS" (dict "name" $values.redis.existingSecret "key" $values.redis.urlKey) -}}
{{- end -}}

{{- if has "pictures" $needs -}}
  {{- $pictures := $values.pictures -}}
  {{- $_ := set $plain "ROADSIGHT_PICTURES" $pictures.place -}}
  {{- $_ := set $plain "AWS_REGION" $pictures.region -}}
  {{- $_ := set $plain "AWS_ENDPOINT_URL" $pictures.endpoint -}}
  {{- if hasPrefix "http://" $pictures.endpoint -}}
    {{- $_ := set $plain "AWS_ALLOW_HTTP" "true" -}}
  {{- end -}}
  {{- $wholeSecrets = append $wholeSecrets $pictures.existingSecret -}}
{{- end -}}

{{- if has "cameras" $needs -}}
  {{- $wholeSecrets = append $wholeSecrets $values.cameras.existingSecret -}}
{{- end -}}

{{- if has "models" $needs -}}
  {{- $_ := set $plain "ROADSIGHT_TRITON" (ternary (printf "%s-triton:8001" $full) $values.triton.address $values.triton.enabled) -}}
{{- end -}}

{{- if has "services" $needs -}}
  {{- range $other := without (keys $values.services) $name -}}
    {{- $_ := set $plain (printf "ROADSIGHT_%s_ADDRESS" (upper $other)) (printf "%s-%s:7100" $full $other) -}}
  {{- end -}}
  {{- with $values.ingress -}}
    {{- if .enabled -}}
      {{- $_ := set $plain "ROADSIGHT_PUBLIC_URL" (printf "https://%s" .host) -}}
    {{- end -}}
    {{- $_ := set $plain "ROADSIGHT_TRUSTED_PROXIES" (join "," .trustedProxies) -}}
  {{- end -}}
{{- end -}}

env:
  {{- range $variable, $value := mergeOverwrite $plain (last .) }}
  {{- with ternary (toJson $value) (toString $value) (kindIs "float64" $value) }}
  - name: {{ $variable | quote }}
    value: {{ . | quote }}
  {{- end }}
  {{- end }}
  {{- range $variable, $reference := $secret }}
  - name: {{ $variable }}
    valueFrom:
      secretKeyRef: {{ toJson $reference }}
  {{- end }}
{{- with compact $wholeSecrets }}
envFrom:
  {{- range . }}
  - secretRef: {name: {{ . | quote }}}
  {{- end }}
{{- end }}
{{- end -}}
