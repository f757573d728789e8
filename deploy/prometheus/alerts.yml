# `critical`: footage is being lost, or soon will be. `warning`: it can wait for the morning.
# Every selector names job="roadsight", to which the chart adds its namespace.
groups:
  - name: roadsight services
    rules:
      - alert: RoadsightServiceDown
        expr: |
          absent(roadsight_ready{job="roadsight", stage="ingest"})
          or absent(roadsight_ready{job="roadsight", stage="detection"})
          or absent(roadsight_ready{job="roadsight", stage="tracking"})
          or absent(roadsight_ready{job="roadsight", stage="attributes"})
          or absent(roadsight_ready{job="roadsight", stage="axles"})
          or absent(roadsight_ready{job="roadsight", stage="reid"})
          or absent(roadsight_ready{job="roadsight", stage="gateway"})
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: No replica of {{ $labels.stage }} answers
          description: >-
            Read the end of its log, and start it again. Live footage is lost while
            ingest is down, and after 2 minutes without detection. Later stages catch up
            from Kafka.

      - alert: RoadsightWaitingForServer
        expr: count by (namespace, server) (roadsight_waiting{job="roadsight"} > 0)
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: Services are waiting for {{ $labels.server }}
          description: >-
            Their logs give the server's own error after "waiting for". Mend the server,
            its address or its password. The services go on by themselves once it answers.

      - alert: RoadsightRestarting
        expr: |
          max by (namespace, stage) (
            changes(process_start_time_seconds{job="roadsight"}[30m])
          ) >= 3
        labels: {severity: warning}
        annotations:
          summary: A replica of {{ $labels.stage }} keeps restarting
          description: >-
            Read the log of its previous run. If that just stops, it was killed for its
            memory: raise the limit, or add replicas.

      - alert: RoadsightTaskFailing
        expr: |
          sum by (namespace, stage, task) (
            increase(roadsight_task_failures_total{job="roadsight"}[90m])
          ) > 0
        labels: {severity: warning}
        annotations:
          summary: The task {{ $labels.task }} of {{ $labels.stage }} has failed
          description: >-
            The log has the error. While upkeep fails, nothing expires: run `roadsight
            store expire` by hand. While linking fails, no journey is made.

      - alert: RoadsightApiErrors
        expr: |
          sum by (namespace) (rate(roadsight_http_seconds_count{job="roadsight", status=~"5.."}[10m]))
          / sum by (namespace) (rate(roadsight_http_seconds_count{job="roadsight"}[10m]))
          > 0.05
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: Over 5% of the gateway's replies are errors
          description: >-
            Read the gateway's log, and run `roadsight-service status`. A search by
            picture also needs Triton, and a bestshot needs the picture store.

  - name: roadsight pipeline
    rules:
      - alert: RoadsightStageStalled
        expr: |
          max by (namespace, stage) (
            roadsight_lag_messages{job="roadsight"} > 0
            and rate(roadsight_message_seconds_count{job="roadsight"}[3m]) == 0
          )
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: A replica of {{ $labels.stage }} has messages and processes none
          description: >-
            If no server is being waited for, keep its log and restart it. It goes on
            from its last checkpoint.

      - alert: RoadsightFallingBehind
        expr: |
          histogram_quantile(0.95, sum by (namespace, stage, le) (
            rate(roadsight_message_age_seconds_bucket{job="roadsight", stage!="detection"}[5m])
          )) > 30
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: Messages wait over 30 s for {{ $labels.stage }}
          description: >-
            Add replicas, up to the number of partitions; for reid, look at Postgres
            first. Nothing is lost until Kafka drops them, after 6 hours for tracking and
            24 for the later stages.

      - alert: RoadsightThinningFrames
        expr: |
          sum by (namespace) (rate(roadsight_shed_chunks_total{job="roadsight", how="thinned"}[5m])) > 0
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: Detection is behind, and looks at half as many frames
          description: >-
            Add replicas of detection, or of Triton if its queue is long. Otherwise lower
            detect_hz or models.input_width in site.yaml.

      - alert: RoadsightSkippingFootage
        expr: |
          sum by (namespace) (increase(roadsight_shed_chunks_total{job="roadsight", how="skipped"}[5m])) > 0
        labels: {severity: critical}
        annotations:
          summary: Detection is so far behind that it skips live footage
          description: >-
            Add replicas of detection or Triton, or remove cameras. Check too that the
            clocks of ingest's and detection's machines agree. What was skipped shows as
            "shed" in coverage, and cannot be had back.

      - alert: RoadsightMessagesExpired
        expr: |
          sum by (namespace, stage) (increase(roadsight_expired_messages_total{job="roadsight"}[1h])) > 0
        labels: {severity: critical}
        annotations:
          summary: Kafka dropped messages before {{ $labels.stage }} had read them
          description: >-
            Its log says which. Give the stage replicas, or raise the retention of the
            topic that it reads. Past detection, passages of that time are missing:
            analyse the footage again if you have it.

      - alert: RoadsightDeadLetters
        expr: |
          sum by (namespace, stage) (increase(roadsight_dead_letters_total{job="roadsight"}[1h])) > 0
        labels: {severity: warning}
        annotations:
          summary: The stage {{ $labels.stage }} has set messages aside
          description: >-
            `roadsight-service dead-letters list` gives the reasons. Mend the cause, and
            run `roadsight-service dead-letters replay` within 7 days.

      - alert: RoadsightCheckpointsFailing
        expr: |
          sum by (namespace, server) (rate(roadsight_checkpoints_total{job="roadsight", result="failed"}[3m])) > 0
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: Checkpoints cannot be saved in {{ $labels.server }}
          description: >-
            Check that the server is up and has room. Until then a restart replays more,
            and without Redis files stand still.

      - alert: RoadsightRebalancing
        expr: |
          max by (namespace, stage) (increase(roadsight_rebalances_total{job="roadsight"}[15m])) > 20
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: The partitions of {{ $labels.stage }} keep moving
          description: >-
            Look for a replica that restarts, or is starved of CPU and misses its
            heartbeats. Raise ROADSIGHT_KAFKA_SESSION_S on a slow network.

      - alert: RoadsightTritonSlow
        expr: |
          histogram_quantile(0.95, sum by (namespace, model, le) (
            rate(roadsight_triton_seconds_bucket{job="roadsight"}[5m])
          )) > 1
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: Triton takes over a second for {{ $labels.model }}
          description: >-
            If its queue is long on the pipeline dashboard, add replicas of Triton. If
            not, look at the network, and at whether it has its GPU.

  - name: roadsight cameras
    rules:
      - alert: RoadsightCameraDown
        expr: |
          group by (namespace, camera) (
            roadsight_camera_state{job="roadsight", state=~"connecting|failed"} == 1
          )
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: The camera {{ $labels.camera }} gives no video
          description: >-
            `roadsight-service cameras list` says why. Check its power, network and
            login. Ingest keeps trying, and the gap shows in coverage.

      - alert: RoadsightMostCamerasDown
        expr: |
          sum by (namespace) (roadsight_camera_state{job="roadsight", state=~"connecting|failed"})
          / sum by (namespace) (roadsight_camera_state{job="roadsight", state!="finished"})
          > 0.5
        for: 3m
        labels: {severity: critical}
        annotations:
          summary: Over half of the cameras give no video
          description: >-
            Look for what they share: the route from ingest, a network policy, a video
            server, or a password that was changed.

      - alert: RoadsightCameraFlapping
        expr: |
          sum by (namespace, camera) (increase(roadsight_connections_total{job="roadsight"}[30m])) > 5
        labels: {severity: warning}
        annotations:
          summary: The camera {{ $labels.camera }} keeps reconnecting
          description: >-
            Check its link and its limit on viewers, or lower its bit rate. A vehicle in
            view at a break may be counted twice, or not at all.

      - alert: RoadsightCameraSeesNothing
        expr: |
          sum by (namespace, camera) (increase(roadsight_tracks_total{job="roadsight"}[2h])) == 0
          and sum by (namespace, camera) (increase(roadsight_tracks_total{job="roadsight"}[2h] offset 1d)) > 50
          and on (namespace, camera) roadsight_camera_state{job="roadsight", state="relaying"} == 1
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: The camera {{ $labels.camera }} has seen no vehicle for 2 hours, unlike yesterday
          description: >-
            Look at its still in the console, and at its gaps on the cameras dashboard.
            Unless the road is closed, it is covered, frozen or turned away.
