apiVersion: v2
name: millrace
description: A durable workflow execution cluster that runs n8n's workflows unchanged
type: application
version: 0.1.0
appVersion: 0.1.0
kubeVersion: '>=1.27.0-0'
