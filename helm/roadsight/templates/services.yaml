{{- range $name, $_ := .Values.services }}
{{- $part := list $ $name }}
---
apiVersion: v1
kind: Service
metadata:
  {{- include "roadsight.metadata" $part | nindent 2 }}
spec:
  {{- if ne $name "gateway" }}
  # The gateway shares its calls among the addresses that the name resolves to.
  clusterIP: None
  {{- end }}
  selector:
    {{- include "roadsight.selector" $part | nindent 4 }}
  ports:
    - {name: grpc, port: 7100, appProtocol: kubernetes.io/h2c}
    - {name: metrics, port: 7200}
    {{- if eq $name "gateway" }}
    - {name: http, port: 8080}
    {{- end }}
{{- end }}
