apiVersion: 1
providers:
  - name: roadsight
    folder: roadsight
    type: file
    options:
      path: /etc/grafana/dashboards
