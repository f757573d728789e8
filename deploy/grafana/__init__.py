"""The source of dashboards/*.json: `python -m deploy.grafana` writes them."""
