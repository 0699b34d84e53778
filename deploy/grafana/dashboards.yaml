apiVersion: 1
providers:
  - { name: Millrace, folder: Millrace, type: file, options: { path: /etc/millrace/dashboards } }
