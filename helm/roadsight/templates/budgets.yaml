{{- range $name := keys .Values.services | sortAlpha | concat (ternary (list "triton") list .Values.triton.enabled) }}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  {{- include "roadsight.metadata" (list $ $name) | nindent 2 }}
spec:
  # It rounds up, so a lone replica holds up no drain.
  maxUnavailable: 10%
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels:
      {{- include "roadsight.selector" (list $ $name) | nindent 6 }}
{{- end }}
