global: { scrape_interval: 15s, evaluation_interval: 15s }
rule_files: [alerts.yaml]
scrape_configs:
  - job_name: millrace
    # A service's name resolves to each of its replicas.
    dns_sd_configs:
      - { names: [gateway, orchestrator, worker], type: A, port: 9464, refresh_interval: 15s }
    relabel_configs:
      - { source_labels: [__meta_dns_name], target_label: service }
