# Kafka, Redis, Postgres and S3 are yours to run. The chart makes no Secret, and no
# password belongs in these values. docs/kubernetes.md is the guide.

image:
  # Required: where you pushed the image that the Dockerfile builds.
  repository: ""
  # The chart's appVersion, if empty.
  tag: ""
  pullPolicy: IfNotPresent
  pullSecrets: []

# site.yaml: the time zone, the models and, if you like, cameras.
site:
  timezone: UTC

# Of the topics, the consumer groups and the keys in Redis.
prefix: roadsight
logLevel: info

kafka:
  # Required: HOST:PORT of one broker or more.
  brokers: []
  # PLAINTEXT, SSL, SASL_PLAINTEXT or SASL_SSL.
  security: SASL_SSL
  mechanism: SCRAM-SHA-512
  # For SASL: it has the keys `username` and `password`.
  existingSecret: roadsight-kafka
  tls:
    # It has the key `ca.crt`. If empty, the system's authorities are trusted.
    caSecret: ""
    # For mutual TLS: it has the keys `tls.crt` and `tls.key`.
    clientSecret: ""
  # These three apply when the topics are first made. No stage has work for more
  # replicas than there are partitions.
  partitions: 12
  replicas: 3
  videoRetentionSeconds: 900

postgres:
  # postgresql://USER:PASSWORD@HOST:PORT/DATABASE
  existingSecret: roadsight-postgres
  urlKey: url
  # If the Secret has this key, the role roadsight_dashboards is made with that password.
  dashboardPasswordKey: dashboard-password

redis:
  # redis://:PASSWORD@HOST:PORT, or rediss://
  existingSecret: roadsight-redis
  urlKey: url

pictures:
  # s3://BUCKET/PREFIX, or `database` to keep them in Postgres.
  place: database
  # For storage that is not Amazon's.
  endpoint: ""
  region: ""
  # It has AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY. If empty, the pod's identity is used.
  existingSecret: ""

cameras:
  # Each of its keys can be used as ${KEY} in a camera's source. Only ingest gets it.
  existingSecret: ""

# A claim that all pods can mount, for models from the hub. If empty, each pod fetches its own.
hubClaim: ""

serviceAccount:
  # The migration job has an account of its own, NAME-migrate, with the same annotations.
  annotations: {}

# What each of `services` has unless it says otherwise.
defaults:
  replicas: 1
  resources:
    requests: {cpu: 100m, memory: 512Mi}
    limits: {memory: 1Gi}
  env: {}
  volumes: []
  volumeMounts: []
  podAnnotations: {}
  nodeSelector: {}
  tolerations: []
  affinity: {}
  priorityClassName: ""

# With KEDA, a stage runs from `replicas` to `maxReplicas`, and gets one replica for each
# `lagPerReplica` messages that its group has not committed.
services:
  gateway:
    resources:
      requests: {cpu: 250m, memory: 1Gi}
      limits: {memory: 3Gi}
  ingest:
    resources:
      requests: {cpu: 250m}
  detection:
    resources:
      requests: {cpu: "1", memory: 1Gi}
      limits: {memory: 3Gi}
    maxReplicas: 12
    # A camera that is up to date has about 10, since replays start at keyframes.
    lagPerReplica: 200
  tracking:
    resources:
      requests: {cpu: 250m}
      limits: {memory: 2Gi}
    maxReplicas: 4
    # Here too, since it saves every 5 s.
    lagPerReplica: 1000
  attributes:
    maxReplicas: 4
    lagPerReplica: 100
  axles:
    maxReplicas: 4
    lagPerReplica: 100
  reid:
    resources:
      limits: {memory: 2Gi}
    maxReplicas: 2
    lagPerReplica: 500

triton:
  # If false, the services run the models themselves, or ask `address`.
  enabled: true
  address: ""
  image: nvcr.io/nvidia/tritonserver:26.10-py3
  device: gpu
  replicas: 1
  # Of each model, in each replica.
  instances: 2
  gpuResource: nvidia.com/gpu
  runtimeClassName: ""
  resources:
    requests: {cpu: "2", memory: 4Gi}
    limits: {memory: 8Gi}
  nodeSelector: {}
  tolerations:
    - {key: nvidia.com/gpu, operator: Exists, effect: NoSchedule}

keda:
  enabled: false
  # Each change of replicas moves partitions and replays a few seconds, so it shrinks slowly.
  shrinkAfterSeconds: 600

ingress:
  enabled: false
  className: ""
  host: ""
  tlsSecret: ""
  # Allow bodies of 28 MB, and turn off the buffering of replies, in your controller's words.
  annotations: {}
  # The addresses or CIDRs whose X-Forwarded-For the audit log believes.
  trustedProxies: []

networkPolicy:
  # Only the gateway asks for a key, so leave this on.
  enabled: true
  # Each is a list of NetworkPolicy peers. An empty one means anyone, or anywhere.
  gatewayFrom: []
  metricsFrom:
    - namespaceSelector:
        matchLabels: {kubernetes.io/metadata.name: monitoring}
  # Kafka, Redis, Postgres, S3 and, for the accurate preset, the model hub.
  serversTo: []
  # For ingest alone.
  camerasTo: []

monitoring:
  # For the Prometheus operator: a ServiceMonitor, and the alerts as a PrometheusRule.
  enabled: false
  # Those that your Prometheus selects by.
  labels: {}
  interval: 30s
  dashboards:
    # A ConfigMap, for the sidecar of Grafana's chart.
    enabled: false
    labels: {grafana_dashboard: "1"}
