{{- with .Values.ingress }}
{{- if .enabled }}
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  {{- include "roadsight.metadata" (list $ "gateway") | nindent 2 }}
  {{- with .annotations }}
  annotations: {{ toJson . }}
  {{- end }}
spec:
  {{- with .className }}
  ingressClassName: {{ . | quote }}
  {{- end }}
  # Always, since keys travel in headers. With no Secret, the controller uses its own.
  tls:
    - hosts: [{{ .host | quote }}]
      {{- with .tlsSecret }}
      secretName: {{ . | quote }}
      {{- end }}
  rules:
    - host: {{ .host | quote }}
      http:
        paths:
          - path: /
            pathType: Prefix
            backend:
              service:
                name: {{ include "roadsight.name" $ }}-gateway
                port: {name: http}
{{- end }}
{{- end }}
