# The whole cluster on one machine. Run deploy/compose/setup.sh once, and then
# `docker compose up -d --build`. docs/operations.md is the guide.
name: roadsight

x-container: &container
  restart: unless-stopped
  security_opt: [no-new-privileges:true]
  logging:
    driver: local

x-unprivileged: &unprivileged
  <<: *container
  read_only: true
  cap_drop: [ALL]
  tmpfs: [/tmp]

x-site: &site ./site:/site:ro
x-hub: &hub hub:/data/hub
x-pictures: &pictures pictures:/data/pictures

x-settings: &settings
  ROADSIGHT_CONFIG: /site/site.yaml
  ROADSIGHT_PREFIX: ${PREFIX:-roadsight}
  ROADSIGHT_KAFKA: kafka:9092
  ROADSIGHT_KAFKA_PARTITIONS: ${PARTITIONS:-12}
  ROADSIGHT_TRITON: ${TRITON-triton:8001}

x-store: &store
  ROADSIGHT_STORE: postgresql://roadsight:${POSTGRES_PASSWORD:?run deploy/compose/setup.sh}@postgres:5432/roadsight
  ROADSIGHT_PICTURES: /data/pictures

x-redis: &redis
  ROADSIGHT_REDIS: redis://:${REDIS_PASSWORD:?run deploy/compose/setup.sh}@redis:6379

x-addresses: &addresses
  ROADSIGHT_GATEWAY_ADDRESS: gateway:7100
  ROADSIGHT_INGEST_ADDRESS: ingest:7100
  ROADSIGHT_DETECTION_ADDRESS: detection:7100
  ROADSIGHT_TRACKING_ADDRESS: tracking:7100
  ROADSIGHT_ATTRIBUTES_ADDRESS: attributes:7100
  ROADSIGHT_AXLES_ADDRESS: axles:7100
  ROADSIGHT_REID_ADDRESS: reid:7100

x-job: &job
  <<: *unprivileged
  image: roadsight:0.2.0
  pull_policy: never
  restart: "no"

x-service: &service
  <<: *job
  restart: unless-stopped
  stop_grace_period: 30s
  environment: *settings
  volumes: [*site, *hub]
  depends_on:
    migrate: {condition: service_completed_successfully}
  healthcheck:
    test:
      - CMD
      - python
      - -c
      - >-
        import http.client as web; page = web.HTTPConnection('127.0.0.1', 7200);
        page.request('GET', '/metrics?name[]=roadsight_ready');
        exit(b'roadsight_ready 1.0' not in page.getresponse().read())
    interval: 15s
    timeout: 10s
    start_period: 5m

x-triton: &triton
  <<: *container
  image: nvcr.io/nvidia/tritonserver:26.10-py3
  user: "10001:10001"
  cap_drop: [ALL]
  command:
    - tritonserver
    - --model-repository=/data/models
    # An upgrade adds its models beside the old ones.
    - --model-control-mode=poll
    - --grpc-address=0.0.0.0
    - --http-address=0.0.0.0
    - --metrics-address=0.0.0.0
  volumes: [models:/data/models:ro]
  networks:
    default: {aliases: [triton]}
  depends_on:
    models: {condition: service_completed_successfully}
  healthcheck:
    test: [CMD, curl, -fs, "http://127.0.0.1:8000/v2/health/ready"]
    interval: 15s
    start_period: 5m

services:
  # The servers publish no port.

  kafka:
    <<: *container
    image: apache/kafka:4.3.1
    environment:
      KAFKA_NODE_ID: 1
      KAFKA_PROCESS_ROLES: broker,controller
      KAFKA_LISTENERS: PLAINTEXT://:9092,CONTROLLER://localhost:9093
      KAFKA_ADVERTISED_LISTENERS: PLAINTEXT://kafka:9092
      KAFKA_LISTENER_SECURITY_PROTOCOL_MAP: PLAINTEXT:PLAINTEXT,CONTROLLER:PLAINTEXT
      KAFKA_CONTROLLER_LISTENER_NAMES: CONTROLLER
      KAFKA_CONTROLLER_QUORUM_VOTERS: 1@localhost:9093
      KAFKA_OFFSETS_TOPIC_REPLICATION_FACTOR: 1
      KAFKA_TRANSACTION_STATE_LOG_REPLICATION_FACTOR: 1
      KAFKA_TRANSACTION_STATE_LOG_MIN_ISR: 1
      KAFKA_AUTO_CREATE_TOPICS_ENABLE: "false"
      KAFKA_GROUP_INITIAL_REBALANCE_DELAY_MS: 0
      KAFKA_LOG_DIRS: /var/lib/kafka/data
      KAFKA_LOG_RETENTION_CHECK_INTERVAL_MS: 60000
    volumes: [kafka:/var/lib/kafka/data]
    stop_grace_period: 60s
    healthcheck:
      test: [CMD, bash, -c, ": < /dev/tcp/127.0.0.1/9092"]
      interval: 5s
      start_period: 2m

  # It keeps nothing on disk: leases lapse, and checkpoints have a copy in Postgres.
  redis:
    <<: *unprivileged
    image: valkey/valkey:9.1.2
    user: valkey
    command: [valkey-server, --bind, 0.0.0.0, --save, "", --requirepass, "${REDIS_PASSWORD}"]
    environment:
      REDISCLI_AUTH: ${REDIS_PASSWORD}
    healthcheck:
      test: [CMD-SHELL, valkey-cli -h 127.0.0.1 ping | grep -q PONG]
      interval: 5s

  postgres:
    <<: *container
    image: pgvector/pgvector:0.8.7-pg18-trixie
    command: [postgres, --shared_buffers=1GB, --max_connections=200, --max_wal_size=4GB]
    environment:
      POSTGRES_USER: roadsight
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD}
    # Each night's index is built in 1 GB of shared memory.
    shm_size: 2gb
    volumes: [postgres:/var/lib/postgresql]
    stop_grace_period: 60s
    healthcheck:
      test: [CMD, pg_isready, -h, 127.0.0.1, -U, roadsight]
      interval: 5s
      start_period: 2m

  triton-cpu:
    <<: *triton
    profiles: [cpu]

  triton-gpu:
    <<: *triton
    profiles: [gpu]
    deploy:
      resources:
        reservations:
          devices: [{driver: nvidia, count: 1, capabilities: [gpu]}]

  # These two run to their end at each start.

  migrate:
    <<: *job
    build: .
    pull_policy: build
    command: [roadsight-service, migrate]
    environment:
      <<: [*settings, *store]
      ROADSIGHT_DASHBOARD_PASSWORD: ${DASHBOARD_PASSWORD:?run deploy/compose/setup.sh}
    volumes: [*site, *pictures]
    depends_on:
      kafka: {condition: service_healthy}
      postgres: {condition: service_healthy}
      redis: {condition: service_healthy}

  models:
    <<: *job
    profiles: [cpu, gpu]
    command:
      - roadsight-service
      - triton-repository
      - /data/models
      - --device=${DEVICE:-cpu}
      - --instances=${TRITON_INSTANCES:-2}
    environment: *settings
    volumes: [*site, *hub, models:/data/models]

  # The services. Add replicas with `--scale detection=4`.

  ingest:
    <<: *service
    command: [roadsight-service, ingest]
    environment:
      <<: [*settings, *store, *redis]
    env_file: [{path: cameras.env, required: false}]
    volumes: [*site, *pictures]

  detection:
    <<: *service
    command: [roadsight-service, detection]
    environment:
      <<: [*settings, *store, *redis]

  tracking:
    <<: *service
    command: [roadsight-service, tracking]
    environment:
      <<: [*settings, *store, *redis]

  attributes:
    <<: *service
    command: [roadsight-service, attributes]

  axles:
    <<: *service
    command: [roadsight-service, axles]

  reid:
    <<: *service
    command: [roadsight-service, reid]
    environment:
      <<: [*settings, *store]
    volumes: [*site, *hub, *pictures]

  gateway:
    <<: *service
    command: [roadsight-service, gateway]
    environment:
      <<: [*settings, *store, *addresses]
      ROADSIGHT_PUBLIC_URL: ${PUBLIC_URL:-http://127.0.0.1:${HTTP_PORT:-8080}}
    volumes: [*site, *hub, *pictures]
    ports:
      - 127.0.0.1:${HTTP_PORT:-8080}:8080
      - 127.0.0.1:${GRPC_PORT:-7100}:7100

  prometheus:
    <<: *unprivileged
    image: prom/prometheus:v3.15.0
    command:
      - --config.file=/etc/prometheus/prometheus.yml
      - --storage.tsdb.path=/prometheus
      - --storage.tsdb.retention.time=30d
      - --web.listen-address=0.0.0.0:9090
    volumes: [./deploy/prometheus:/etc/prometheus:ro, prometheus:/prometheus]
    ports: ["127.0.0.1:${PROMETHEUS_PORT:-9090}:9090"]
    healthcheck:
      test: [CMD, wget, -qO, /dev/null, "http://127.0.0.1:9090/-/ready"]
      interval: 15s

  grafana:
    <<: *container
    image: grafana/grafana:13.3.1
    cap_drop: [ALL]
    environment:
      GF_SECURITY_ADMIN_PASSWORD: ${GRAFANA_PASSWORD:?run deploy/compose/setup.sh}
      GF_ANALYTICS_REPORTING_ENABLED: "false"
      GF_ANALYTICS_CHECK_FOR_UPDATES: "false"
      GF_ANALYTICS_CHECK_FOR_PLUGIN_UPDATES: "false"
      GF_NEWS_NEWS_FEED_ENABLED: "false"
      GF_DASHBOARDS_DEFAULT_HOME_DASHBOARD_PATH: /etc/grafana/dashboards/traffic.json
      DASHBOARD_PASSWORD: ${DASHBOARD_PASSWORD}
    volumes:
      - ./deploy/grafana/provisioning/datasources:/etc/grafana/provisioning/datasources:ro
      - ./deploy/grafana/provisioning/dashboards:/etc/grafana/provisioning/dashboards:ro
      - ./deploy/grafana/dashboards:/etc/grafana/dashboards:ro
      - grafana:/var/lib/grafana
    ports: ["127.0.0.1:${GRAFANA_PORT:-3000}:3000"]
    healthcheck:
      test: [CMD, wget, -qO, /dev/null, "http://127.0.0.1:3000/api/health"]
      interval: 15s
      start_period: 2m

  # Three simulated cameras: rendered once, played over RTSP for ever, and added.

  demo-footage:
    <<: *job
    profiles: [demo]
    command:
      - sh
      - -ec
      - |
        cd /data/demo
        test -f site.yaml || roadsight simulate --out . --fps 10 \
          --duration ${DEMO_SECONDS:-60} --width ${DEMO_WIDTH:-960} --height ${DEMO_HEIGHT:-540}
        sed -E 's|source: (.*)\.mp4|source: rtsp://demo-cameras:8554/\1|' site.yaml > live.yaml
    volumes: [demo:/data/demo]

  demo-cameras:
    <<: *unprivileged
    profiles: [demo]
    image: bluenviron/mediamtx:1.17.1-ffmpeg
    user: "10001:10001"
    command: [/etc/demo/mediamtx.yml]
    volumes: [./deploy/compose/demo:/etc/demo:ro, demo:/data/demo:ro]
    depends_on:
      demo-footage: {condition: service_completed_successfully}
    healthcheck:
      test: [CMD, nc, -z, 127.0.0.1, "8554"]
      interval: 5s

  demo-site:
    <<: *job
    profiles: [demo]
    command: [roadsight-service, cameras, put, /data/demo/live.yaml]
    environment: *addresses
    volumes: [demo:/data/demo:ro]
    depends_on:
      demo-cameras: {condition: service_healthy}
      ingest: {condition: service_healthy}

volumes:
  demo:
  grafana:
  hub:
  kafka:
  models:
  pictures:
  postgres:
  prometheus:
