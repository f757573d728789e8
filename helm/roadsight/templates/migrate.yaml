{{- $part := list . "migrate" -}}
# Hooks run before the release's own account exists.
apiVersion: v1
kind: ServiceAccount
metadata:
  {{- include "roadsight.metadata" $part | nindent 2 }}
  annotations:
    helm.sh/hook: pre-install,pre-upgrade
    helm.sh/hook-weight: "-1"
    helm.sh/hook-delete-policy: before-hook-creation,hook-succeeded
    {{- with .Values.serviceAccount.annotations }}
    {{- toYaml . | nindent 4 }}
    {{- end }}
---
apiVersion: batch/v1
kind: Job
metadata:
  {{- include "roadsight.metadata" $part | nindent 2 }}
  annotations:
    helm.sh/hook: pre-install,pre-upgrade
    # One that fails stays, for its log.
    helm.sh/hook-delete-policy: before-hook-creation,hook-succeeded
spec:
  backoffLimit: 1
  template:
    metadata:
      labels:
        {{- include "roadsight.labels" $part | nindent 8 }}
    spec:
      restartPolicy: Never
      serviceAccountName: {{ include "roadsight.name" . }}-migrate
      {{- include "roadsight.pod" . | nindent 6 }}
      {{- include "roadsight.placement" .Values.defaults | nindent 6 }}
      containers:
        - name: migrate
          {{- include "roadsight.container" . | nindent 10 }}
          command: [roadsight-service, migrate, --wait=120]
          {{- include "roadsight.environment" (append $part .Values.defaults.env) | nindent 10 }}
          resources: {{ toJson .Values.defaults.resources }}
          volumeMounts:
            {{- include "roadsight.mounts" $part | nindent 12 }}
            {{- range .Values.defaults.volumeMounts }}
            - {{ toJson . }}
            {{- end }}
      volumes:
        {{- include "roadsight.volumes" $part | nindent 8 }}
        {{- range .Values.defaults.volumes }}
        - {{ toJson . }}
        {{- end }}
