# For docker-compose.yml. The chart's service monitors give the same labels.
global:
  scrape_interval: 15s
  evaluation_interval: 15s

rule_files: [alerts.yml]

scrape_configs:
  - job_name: roadsight
    # A name resolves to every running replica.
    dns_sd_configs:
      - names: [gateway, ingest, detection, tracking, attributes, axles, reid]
        type: A
        port: 7200
      - names: [triton]
        type: A
        port: 8002
    relabel_configs:
      - {source_labels: [__meta_dns_name], target_label: stage}
      - {target_label: namespace, replacement: roadsight}
