{{- define "roadsight.pod" -}}
automountServiceAccountToken: false
# A Service named roadsight-NAME would set ROADSIGHT_NAME_PORT, and the like.
enableServiceLinks: false
securityContext:
  runAsNonRoot: true
  runAsUser: 10001
  runAsGroup: 10001
  fsGroup: 10001
  seccompProfile: {type: RuntimeDefault}
{{- with .Values.image.pullSecrets }}
imagePullSecrets:
  {{- range . }}
  - name: {{ . | quote }}
  {{- end }}
{{- end }}
{{- end -}}

{{- define "roadsight.unprivileged" -}}
securityContext:
  allowPrivilegeEscalation: false
  readOnlyRootFilesystem: true
  capabilities: {drop: [ALL]}
{{- end -}}

{{- define "roadsight.container" -}}
image: {{ include "roadsight.image" . | quote }}
imagePullPolicy: {{ .Values.image.pullPolicy }}
{{ include "roadsight.unprivileged" . }}
{{- end -}}

{{/* Takes a service's values, or Triton's. */}}
{{- define "roadsight.placement" -}}
{{- range $field := list "nodeSelector" "tolerations" "affinity" "priorityClassName" "runtimeClassName" }}
{{- with get $ $field }}
{{ dict $field . | toYaml }}
{{- end }}
{{- end }}
{{- end -}}

{{/* The rest take a list of the root and a component's name. */}}
{{- define "roadsight.spread" -}}
topologySpreadConstraints:
  {{- range $key := list "topology.kubernetes.io/zone" "kubernetes.io/hostname" }}
  - topologyKey: {{ $key }}
    maxSkew: 1
    whenUnsatisfiable: ScheduleAnyway
    labelSelector:
      matchLabels:
        {{- include "roadsight.selector" $ | nindent 8 }}
  {{- end }}
{{- end -}}

{{- define "roadsight.mounts" -}}
{{- $tls := (first .).Values.kafka.tls -}}
{{- $needs := get (include "roadsight.needs" . | fromYaml) (last .) -}}
- {name: tmp, mountPath: /tmp}
{{- if has "site" $needs }}
- {name: site, mountPath: /site, readOnly: true}
{{- end }}
{{- if has "models" $needs }}
- {name: hub, mountPath: /data/hub}
{{- end }}
{{- if and (has "kafka" $needs) $tls.caSecret }}
- {name: kafka-ca, mountPath: /kafka/ca, readOnly: true}
{{- end }}
{{- if and (has "kafka" $needs) $tls.clientSecret }}
- {name: kafka-client, mountPath: /kafka/client, readOnly: true}
{{- end }}
{{- end -}}

{{- define "roadsight.volumes" -}}
{{- $root := first . -}}
{{- $tls := $root.Values.kafka.tls -}}
{{- $needs := get (include "roadsight.needs" . | fromYaml) (last .) -}}
- {name: tmp, emptyDir: {}}
{{- if has "site" $needs }}
- name: site
  configMap: {name: {{ include "roadsight.name" $root }}-site}
{{- end }}
{{- if has "models" $needs }}
- name: hub
  {{- with $root.Values.hubClaim }}
  persistentVolumeClaim: {claimName: {{ . | quote }}}
  {{- else }}
  emptyDir: {}
  {{- end }}
{{- end }}
{{- if and (has "kafka" $needs) $tls.caSecret }}
- name: kafka-ca
  secret:
    secretName: {{ $tls.caSecret | quote }}
    # The same Secret may hold the authority's own key.
    items: [{key: ca.crt, path: ca.crt}]
{{- end }}
{{- if and (has "kafka" $needs) $tls.clientSecret }}
- name: kafka-client
  secret: {secretName: {{ $tls.clientSecret | quote }}, defaultMode: 0440}
{{- end }}
{{- end -}}
