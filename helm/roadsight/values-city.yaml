# About a thousand cameras: read Sizing in docs/operations.md first. It needs GPU nodes, KEDA and the
# Prometheus operator. Change the names marked "yours".
image:
  repository: registry.example.org/roadsight  # Yours.

kafka:
  brokers: [kafka-0.example.org:9093, kafka-1.example.org:9093, kafka-2.example.org:9093]  # Yours.
  tls:
    caSecret: roadsight-kafka-ca
  partitions: 512

pictures:
  place: s3://roadsight/pictures  # Yours.
  region: eu-west-1
  existingSecret: roadsight-s3

cameras:
  existingSecret: roadsight-cameras

defaults:
  replicas: 2

services:
  gateway:
    replicas: 3
  ingest:
    replicas: 16
    resources:
      requests: {cpu: "1", memory: 1Gi}
      limits: {memory: 2Gi}
  detection:
    replicas: 128
    maxReplicas: 256
    resources:
      requests: {cpu: 1500m, memory: 1Gi}
  tracking:
    replicas: 16
    maxReplicas: 48
    resources:
      requests: {cpu: "1", memory: 1Gi}
  attributes:
    replicas: 8
    maxReplicas: 32
    resources:
      requests: {cpu: "1"}
  axles:
    replicas: 12
    maxReplicas: 32
    resources:
      requests: {cpu: "1"}
  reid:
    replicas: 4
    maxReplicas: 8
    resources:
      requests: {cpu: "1", memory: 2Gi}
      limits: {memory: 8Gi}

triton:
  replicas: 8
  nodeSelector: {nvidia.com/gpu.present: "true"}
  resources:
    requests: {cpu: "6", memory: 8Gi}
    limits: {memory: 16Gi}

keda:
  enabled: true

ingress:
  enabled: true
  className: traefik  # Yours, as are the next three.
  host: roadsight.example.org
  tlsSecret: roadsight-tls
  trustedProxies: [192.0.2.0/24]

networkPolicy:
  gatewayFrom:
    - namespaceSelector:
        matchLabels: {kubernetes.io/metadata.name: traefik}  # Yours.
  serversTo:
    - ipBlock: {cidr: 198.51.100.0/24}  # Yours.
  camerasTo:
    - ipBlock: {cidr: 203.0.113.0/24}  # Yours.

monitoring:
  enabled: true
  dashboards:
    enabled: true
