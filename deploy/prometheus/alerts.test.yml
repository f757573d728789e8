# For `promtool test rules`. Each case has a faulty series beside a sound one, and lists
# every alert that fires, but for that of the services which the case leaves out.
rule_files: [alerts.yml]
evaluation_interval: 1m
tests:
  - name: a service is down, and a short restart is no alarm
    interval: 1m
    input_series:
      - {series: 'roadsight_ready{job="roadsight", stage="ingest"}', values: 1x3 stale}
      - {series: 'roadsight_ready{job="roadsight", stage="detection"}', values: 1x4 stale 1x9}
      - {series: 'roadsight_ready{job="roadsight", stage="tracking"}', values: 1x15}
      - {series: 'roadsight_ready{job="roadsight", stage="attributes"}', values: 1x15}
      - {series: 'roadsight_ready{job="roadsight", stage="axles"}', values: 1x15}
      - {series: 'roadsight_ready{job="roadsight", stage="reid"}', values: 1x15}
      - {series: 'roadsight_ready{job="roadsight", stage="gateway"}', values: 1x15}
    promql_expr_test:
      - {expr: ALERTS, eval_time: 3m, exp_samples: []}
      - expr: 'count by (alertname, stage) (ALERTS{alertstate="firing"})'
        eval_time: 6m
        exp_samples: [{labels: '{alertname="RoadsightServiceDown", stage="ingest"}', value: 1}]

  - name: servers, restarts, tasks and the API
    interval: 1m
    input_series:
      - {series: 'roadsight_waiting{job="roadsight", server="Postgres"}', values: 0x20 3x9}
      - {series: 'roadsight_waiting{job="roadsight", server="Kafka"}', values: 0x28 1}
      - {series: 'process_start_time_seconds{job="roadsight", stage="axles"}', values: 1x9 2x5 3x5 4x9}
      - {series: 'process_start_time_seconds{job="roadsight", stage="reid"}', values: 1x9 2x20}
      - {series: 'roadsight_task_failures_total{job="roadsight", stage="reid", task="upkeep"}', values: 0x20 1x9}
      - {series: 'roadsight_task_failures_total{job="roadsight", stage="reid", task="linking"}', values: 4x30}
      - {series: 'roadsight_http_seconds_count{job="roadsight", status="200"}', values: 0+100x30}
      - {series: 'roadsight_http_seconds_count{job="roadsight", status="404"}', values: 0+50x30}
      - {series: 'roadsight_http_seconds_count{job="roadsight", status="503"}', values: 0+1x15 65+50x14}
    promql_expr_test:
      - expr: &firing >-
          count by (alertname, stage, server, task, camera, model)
          (ALERTS{alertstate="firing", alertname!="RoadsightServiceDown"})
        eval_time: 15m
        exp_samples: []
      - expr: *firing
        eval_time: 29m
        exp_samples:
          - {labels: '{alertname="RoadsightWaitingForServer", server="Postgres"}', value: 1}
          - {labels: '{alertname="RoadsightRestarting", stage="axles"}', value: 1}
          - {labels: '{alertname="RoadsightTaskFailing", stage="reid", task="upkeep"}', value: 1}
          - {labels: '{alertname="RoadsightApiErrors"}', value: 1}

  - name: a stalled stage, an idle one and a slow one
    interval: 1m
    input_series:
      - {series: 'roadsight_lag_messages{job="roadsight", stage="tracking"}', values: 5x10 50+50x19}
      - {series: 'roadsight_message_seconds_count{job="roadsight", stage="tracking"}', values: 0+100x10 1000x19}
      - {series: 'roadsight_lag_messages{job="roadsight", stage="axles"}', values: 0x30}
      - {series: 'roadsight_message_seconds_count{job="roadsight", stage="axles"}', values: 7x30}
      - {series: 'roadsight_message_age_seconds_bucket{job="roadsight", stage="reid", le="1"}', values: 0+100x10 1000x19}
      - {series: 'roadsight_message_age_seconds_bucket{job="roadsight", stage="reid", le="600"}', values: 0+100x30}
      - {series: 'roadsight_message_age_seconds_bucket{job="roadsight", stage="reid", le="+Inf"}', values: 0+100x30}
      - {series: 'roadsight_triton_seconds_bucket{job="roadsight", model="detector", le="0.1"}', values: 0+100x10 1000x19}
      - {series: 'roadsight_triton_seconds_bucket{job="roadsight", model="detector", le="5"}', values: 0+100x30}
      - {series: 'roadsight_triton_seconds_bucket{job="roadsight", model="detector", le="+Inf"}', values: 0+100x30}
    promql_expr_test:
      - {expr: *firing, eval_time: 10m, exp_samples: []}
      - expr: *firing
        eval_time: 29m
        exp_samples:
          - {labels: '{alertname="RoadsightStageStalled", stage="tracking"}', value: 1}
          - {labels: '{alertname="RoadsightFallingBehind", stage="reid"}', value: 1}
          - {labels: '{alertname="RoadsightTritonSlow", model="detector"}', value: 1}

  - name: a moment of thinning is no alarm; overload is, until it ends
    interval: 1m
    input_series:
      - {series: 'roadsight_shed_chunks_total{job="roadsight", how="thinned"}', values: 0 9x9 100+100x14 1500x20}
      - {series: 'roadsight_shed_chunks_total{job="roadsight", how="skipped"}', values: 0x22 5 10 15x20}
    promql_expr_test:
      - {expr: *firing, eval_time: 9m, exp_samples: []}
      - expr: *firing
        eval_time: 25m
        exp_samples:
          - {labels: '{alertname="RoadsightThinningFrames"}', value: 1}
          - {labels: '{alertname="RoadsightSkippingFootage"}', value: 1}
      - {expr: *firing, eval_time: 35m, exp_samples: []}

  - name: dead letters, checkpoints and rebalances
    interval: 1m
    input_series:
      - {series: 'roadsight_dead_letters_total{job="roadsight", stage="attributes"}', values: 0x20 1x20}
      - {series: 'roadsight_dead_letters_total{job="roadsight", stage="reid"}', values: 3x20 0x20}
      - {series: 'roadsight_expired_messages_total{job="roadsight", stage="axles"}', values: 0x20 90x20}
      - {series: 'roadsight_checkpoints_total{job="roadsight", server="Redis", result="failed"}', values: 0x20 60+60x20}
      - {series: 'roadsight_checkpoints_total{job="roadsight", server="Postgres", result="failed"}', values: 0 1x40}
      - {series: 'roadsight_rebalances_total{job="roadsight", stage="tracking"}', values: 0+4x40}
      - {series: 'roadsight_rebalances_total{job="roadsight", stage="detection"}', values: 0+1x40}
    promql_expr_test:
      - {expr: *firing, eval_time: 15m, exp_samples: []}
      - expr: *firing
        eval_time: 35m
        exp_samples:
          - {labels: '{alertname="RoadsightDeadLetters", stage="attributes"}', value: 1}
          - {labels: '{alertname="RoadsightMessagesExpired", stage="axles"}', value: 1}
          - {labels: '{alertname="RoadsightCheckpointsFailing", server="Redis"}', value: 1}
          - {labels: '{alertname="RoadsightRebalancing", stage="tracking"}', value: 1}

  - name: one camera goes down, across a change of state; then most; files count as neither
    interval: 1m
    input_series:
      - {series: 'roadsight_camera_state{job="roadsight", camera="a", state="connecting"}', values: 1x2 stale}
      - {series: 'roadsight_camera_state{job="roadsight", camera="a", state="failed"}', values: _x3 1x30}
      - {series: 'roadsight_camera_state{job="roadsight", camera="b", state="relaying"}', values: 1x15 stale}
      - {series: 'roadsight_camera_state{job="roadsight", camera="b", state="connecting"}', values: _x16 1x15}
      - {series: 'roadsight_camera_state{job="roadsight", camera="c", state="relaying"}', values: 1x30}
      - {series: 'roadsight_camera_state{job="roadsight", camera="d", state="finished"}', values: 1x30}
      - {series: 'roadsight_connections_total{job="roadsight", camera="b"}', values: 1x30}
      - {series: 'roadsight_connections_total{job="roadsight", camera="c"}', values: 1x10 2+1x20}
    promql_expr_test:
      - expr: *firing
        eval_time: 6m
        exp_samples: [{labels: '{alertname="RoadsightCameraDown", camera="a"}', value: 1}]
      - expr: *firing
        eval_time: 20m
        exp_samples:
          - {labels: '{alertname="RoadsightCameraDown", camera="a"}', value: 1}
          - {labels: '{alertname="RoadsightMostCamerasDown"}', value: 1}
          - {labels: '{alertname="RoadsightCameraFlapping", camera="c"}', value: 1}

  - name: a busy road goes empty, and a lane that is always quiet is no alarm
    interval: 5m
    input_series:
      - {series: 'roadsight_tracks_total{job="roadsight", camera="busy"}', values: 0+50x300 15000x40}
      - {series: 'roadsight_tracks_total{job="roadsight", camera="quiet"}', values: 0+1x300 300x40}
      - {series: 'roadsight_camera_state{job="roadsight", camera="busy", state="relaying"}', values: 1x340}
      - {series: 'roadsight_camera_state{job="roadsight", camera="quiet", state="relaying"}', values: 1x340}
    promql_expr_test:
      - {expr: *firing, eval_time: 26h, exp_samples: []}
      - expr: *firing
        eval_time: 28h
        exp_samples: [{labels: '{alertname="RoadsightCameraSeesNothing", camera="busy"}', value: 1}]
