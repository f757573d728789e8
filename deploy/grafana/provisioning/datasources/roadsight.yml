apiVersion: 1
datasources:
  - name: Prometheus
    uid: roadsight-metrics
    type: prometheus
    access: proxy
    url: http://prometheus:9090
    isDefault: true
    jsonData:
      timeInterval: 15s
  - name: roadsight
    uid: roadsight-store
    type: grafana-postgresql-datasource
    access: proxy
    url: postgres:5432
    user: roadsight_dashboards
    jsonData:
      database: roadsight
      sslmode: disable
      postgresVersion: 1500
      maxOpenConns: 8
    secureJsonData:
      password: $DASHBOARD_PASSWORD
