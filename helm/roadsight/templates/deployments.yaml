{{- range $name, $_ := .Values.services }}
{{- $part := list $ $name }}
{{- $service := include "roadsight.service" $part | fromYaml }}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  {{- include "roadsight.metadata" $part | nindent 2 }}
spec:
  {{- if not (and $.Values.keda.enabled $service.lagPerReplica) }}
  replicas: {{ int $service.replicas }}
  {{- end }}
  strategy:
    rollingUpdate: {maxSurge: 25%, maxUnavailable: 0}
  selector:
    matchLabels:
      {{- include "roadsight.selector" $part | nindent 6 }}
  template:
    metadata:
      labels:
        {{- include "roadsight.labels" $part | nindent 8 }}
      annotations: {{ set $service.podAnnotations "checksum/site" (toJson $.Values.site | sha256sum) | toJson }}
    spec:
      serviceAccountName: {{ include "roadsight.name" $ }}
      # Time to finish the message in hand, save, and leave the group.
      terminationGracePeriodSeconds: 40
      {{- include "roadsight.pod" $ | nindent 6 }}
      {{- include "roadsight.spread" $part | nindent 6 }}
      {{- include "roadsight.placement" $service | nindent 6 }}
      containers:
        - name: {{ $name }}
          {{- include "roadsight.container" $ | nindent 10 }}
          command: [roadsight-service, {{ $name }}]
          {{- include "roadsight.environment" (append $part $service.env) | nindent 10 }}
          ports:
            - {name: grpc, containerPort: 7100}
            - {name: metrics, containerPort: 7200}
            {{- if eq $name "gateway" }}
            - {name: http, containerPort: 8080}
          # It answers until the ingress has heard that it is leaving.
          lifecycle:
            preStop:
              sleep: {seconds: 5}
            {{- end }}
          startupProbe:
            tcpSocket: {port: metrics}
            periodSeconds: 2
            failureThreshold: 90
          # Not gRPC's health: a restart would not bring back a server that it waits for.
          livenessProbe:
            httpGet: {path: "/metrics?name[]=roadsight_ready", port: metrics}
            periodSeconds: 20
            timeoutSeconds: 10
          readinessProbe:
            grpc: {port: 7100}
            periodSeconds: 5
            timeoutSeconds: 4
          resources: {{ toJson $service.resources }}
          volumeMounts:
            {{- include "roadsight.mounts" $part | nindent 12 }}
            {{- range $service.volumeMounts }}
            - {{ toJson . }}
            {{- end }}
      volumes:
        {{- include "roadsight.volumes" $part | nindent 8 }}
        {{- range $service.volumes }}
        - {{ toJson . }}
        {{- end }}
{{- end }}
