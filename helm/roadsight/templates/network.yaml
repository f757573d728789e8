{{- with .Values.networkPolicy }}
{{- if .enabled }}
{{- $release := dict "podSelector" (dict "matchLabels" (include "roadsight.selector" (list $ "") | fromYaml)) }}
{{- $gateway := dict "podSelector" (dict "matchLabels" (include "roadsight.selector" (list $ "gateway") | fromYaml)) }}
# For every pod. The two that follow add to it.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  {{- include "roadsight.metadata" (list $ "") | nindent 2 }}
spec:
  podSelector: {{ toJson $release.podSelector }}
  policyTypes: [Ingress, Egress]
  ingress:
    - from: [{{ toJson $gateway }}]
      ports: [{port: 7100}]
    - from: [{{ toJson $release }}]
      ports: [{port: 8001}]
    - from: {{ toJson .metricsFrom }}
      ports: [{port: metrics}]
  egress:
    - ports: [{port: 53, protocol: UDP}, {port: 53, protocol: TCP}]
    - to: [{{ toJson $release }}]
    - to: {{ toJson .serversTo }}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  {{- include "roadsight.metadata" (list $ "gateway") | nindent 2 }}
spec:
  podSelector: {{ toJson $gateway.podSelector }}
  policyTypes: [Ingress]
  ingress:
    - from: {{ toJson .gatewayFrom }}
      ports: [{port: 8080}, {port: 7100}]
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  {{- include "roadsight.metadata" (list $ "ingest") | nindent 2 }}
spec:
  podSelector:
    matchLabels:
      {{- include "roadsight.selector" (list $ "ingest") | nindent 6 }}
  policyTypes: [Egress]
  egress:
    - to: {{ toJson .camerasTo }}
{{- end }}
{{- end }}
