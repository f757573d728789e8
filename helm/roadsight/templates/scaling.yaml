{{- if .Values.keda.enabled }}
{{- $kafka := .Values.kafka }}
{{- $sasl := hasPrefix "SASL" $kafka.security }}
{{- $secrets := list }}
{{- if $sasl }}
{{- range $key := list "username" "password" }}
{{- $secrets = append $secrets (dict "parameter" $key "name" $kafka.existingSecret "key" $key) }}
{{- end }}
{{- end }}
{{- with $kafka.tls.caSecret }}
{{- $secrets = append $secrets (dict "parameter" "ca" "name" . "key" "ca.crt") }}
{{- end }}
{{- with $kafka.tls.clientSecret }}
{{- $secrets = append $secrets (dict "parameter" "cert" "name" . "key" "tls.crt") }}
{{- $secrets = append $secrets (dict "parameter" "key" "name" . "key" "tls.key") }}
{{- end }}
{{- if $secrets }}
apiVersion: keda.sh/v1alpha1
kind: TriggerAuthentication
metadata:
  {{- include "roadsight.metadata" (list . "kafka") | nindent 2 }}
spec:
  secretTargetRef: {{ toJson $secrets }}
{{- end }}
{{- $mechanisms := dict "PLAIN" "plaintext" "SCRAM-SHA-256" "scram_sha256" "SCRAM-SHA-512" "scram_sha512" }}
{{- range $name, $topic := include "roadsight.sources" . | fromYaml }}
{{- $service := include "roadsight.service" (list $ $name) | fromYaml }}
{{- if gt (int $service.replicas) (int $service.maxReplicas) }}
{{- fail (printf "services.%s: replicas is over maxReplicas" $name) }}
{{- end }}
---
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata:
  {{- include "roadsight.metadata" (list $ $name) | nindent 2 }}
spec:
  scaleTargetRef:
    name: {{ include "roadsight.name" $ }}-{{ $name }}
  minReplicaCount: {{ int $service.replicas }}
  maxReplicaCount: {{ int $service.maxReplicas }}
  advanced:
    horizontalPodAutoscalerConfig:
      behavior:
        scaleUp:
          # A rebalance makes some lag of its own, which must not start another.
          stabilizationWindowSeconds: 30
          policies: [{type: Percent, value: 50, periodSeconds: 60}]
        scaleDown:
          stabilizationWindowSeconds: {{ int $.Values.keda.shrinkAfterSeconds }}
          policies: [{type: Percent, value: 10, periodSeconds: 300}]
  triggers:
    - type: kafka
      metadata:
        bootstrapServers: {{ join "," $kafka.brokers | quote }}
        consumerGroup: "{{ $.Values.prefix }}.{{ $name }}"
        topic: "{{ $.Values.prefix }}.{{ $topic }}"
        lagThreshold: {{ int $service.lagPerReplica | quote }}
        offsetResetPolicy: earliest
        # Kafka 4 no longer speaks the protocol that KEDA takes by default.
        version: 3.6.0
        tls: {{ ternary "enable" "disable" (hasSuffix "SSL" $kafka.security) }}
        sasl: {{ ternary (get $mechanisms $kafka.mechanism) "none" $sasl }}
      {{- if $secrets }}
      authenticationRef:
        name: {{ include "roadsight.name" $ }}-kafka
      {{- end }}
{{- end }}
{{- end }}
