{{- if .Values.triton.enabled }}
{{- $part := list . "triton" }}
{{- $triton := .Values.triton }}
{{- $resources := deepCopy $triton.resources }}
{{- if eq $triton.device "gpu" }}
{{- $resources = merge $resources (dict "limits" (dict $triton.gpuResource 1)) }}
{{- end }}
apiVersion: apps/v1
kind: Deployment
metadata:
  {{- include "roadsight.metadata" $part | nindent 2 }}
spec:
  replicas: {{ int $triton.replicas }}
  # There may be no GPU to spare for a new pod until an old one has gone.
  strategy:
    rollingUpdate: {maxSurge: 1, maxUnavailable: 1}
  selector:
    matchLabels:
      {{- include "roadsight.selector" $part | nindent 6 }}
  template:
    metadata:
      labels:
        {{- include "roadsight.labels" $part | nindent 8 }}
      annotations:
        checksum/models: {{ toJson .Values.site.models | sha256sum | quote }}
    spec:
      serviceAccountName: {{ include "roadsight.name" . }}
      {{- include "roadsight.pod" . | nindent 6 }}
      {{- include "roadsight.spread" $part | nindent 6 }}
      {{- include "roadsight.placement" $triton | nindent 6 }}
      initContainers:
        - name: models
          {{- include "roadsight.container" . | nindent 10 }}
          command:
            - roadsight-service
            - triton-repository
            - /data/models
            - --device={{ $triton.device }}
            - --instances={{ int $triton.instances }}
          {{- include "roadsight.environment" (append $part .Values.defaults.env) | nindent 10 }}
          resources: {{ toJson $triton.resources }}
          volumeMounts:
            - {name: models, mountPath: /data/models}
            {{- include "roadsight.mounts" $part | nindent 12 }}
            {{- range .Values.defaults.volumeMounts }}
            - {{ toJson . }}
            {{- end }}
      containers:
        - name: triton
          image: {{ $triton.image | quote }}
          {{- include "roadsight.unprivileged" . | nindent 10 }}
          args:
            - tritonserver
            - --model-repository=/data/models
            # Clients look the name up again only when a connection ends.
            - --grpc-max-connection-age=120000
            - --grpc-max-connection-age-grace=60000
          env:
            - {name: HOME, value: /tmp}
          ports:
            - {name: http, containerPort: 8000}
            - {name: grpc, containerPort: 8001}
            - {name: metrics, containerPort: 8002}
          startupProbe:
            httpGet: {path: /v2/health/ready, port: http}
            periodSeconds: 5
            failureThreshold: 120
          livenessProbe:
            httpGet: {path: /v2/health/live, port: http}
            periodSeconds: 20
            timeoutSeconds: 10
          readinessProbe:
            httpGet: {path: /v2/health/ready, port: http}
            periodSeconds: 5
            timeoutSeconds: 4
          resources: {{ toJson $resources }}
          volumeMounts:
            - {name: models, mountPath: /data/models, readOnly: true}
            - {name: tmp, mountPath: /tmp}
      volumes:
        - {name: models, emptyDir: {}}
        {{- include "roadsight.volumes" $part | nindent 8 }}
        {{- range .Values.defaults.volumes }}
        - {{ toJson . }}
        {{- end }}
---
apiVersion: v1
kind: Service
metadata:
  {{- include "roadsight.metadata" $part | nindent 2 }}
spec:
  clusterIP: None
  selector:
    {{- include "roadsight.selector" $part | nindent 4 }}
  ports:
    - {name: grpc, port: 8001, appProtocol: kubernetes.io/h2c}
    - {name: metrics, port: 8002}
{{- end }}
