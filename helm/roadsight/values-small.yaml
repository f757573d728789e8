# About ten cameras, with no GPU, no operators and one broker. Change the names marked "yours".
image:
  repository: registry.example.org/roadsight  # Yours.

kafka:
  brokers: [kafka.data.svc:9092]  # Yours.
  security: SASL_PLAINTEXT
  partitions: 6
  replicas: 1

triton:
  enabled: false

services:
  detection:
    replicas: 3
