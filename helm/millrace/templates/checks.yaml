{{- /* Rules between values, which the schema cannot state. */}}
{{- $secret := dict }}
{{- with .Values.existingSecret }}{{ $secret = default dict (lookup "v1" "Secret" $.Release.Namespace .).data }}{{ end }}
{{- range $server, $variable := dict "mongodb" "MILLRACE_MONGO_URL" "nats" "MILLRACE_NATS_URL" }}
{{- $trial := (get $.Values $server).enabled }}
{{- $inFile := hasKey $.Values.env (printf "%s_FILE" $variable) }}
{{- if and $trial $inFile }}{{ fail (printf "env has %s_FILE, so set %s.enabled to false" $variable $server) }}{{ end }}
{{- if not (or $trial $inFile $.Values.existingSecret) }}
{{- fail (printf "%s.enabled is false, so existingSecret must name a Secret with %s" $server $variable) }}
{{- end }}
{{- if and $trial (hasKey $secret $variable) }}
{{- fail (printf "existingSecret has %s, so set %s.enabled to false" $variable $server) }}
{{- end }}
{{- end }}
{{- if and .Values.nats.enabled (gt (int .Values.settings.MILLRACE_NATS_REPLICAS) 1) }}
{{- fail "settings.MILLRACE_NATS_REPLICAS must be 1 with nats.enabled, which is one server" }}
{{- end }}
{{- range $variable, $_ := .Values.env }}
{{- if and (hasPrefix "MILLRACE_" $variable) (not (hasSuffix "_FILE" $variable)) }}
{{- fail (printf "env.%s belongs in settings or in existingSecret" $variable) }}
{{- end }}
{{- end }}
{{- if and .Values.ingress.enabled (not .Values.ingress.host) }}{{ fail "ingress.enabled needs ingress.host" }}{{ end }}
{{- if .Values.keda.enabled }}
{{- if not .Values.keda.prometheusUrl }}{{ fail "keda.enabled needs keda.prometheusUrl" }}{{ end }}
{{- if .Values.worker.autoscaling.enabled }}{{ fail "Choose one of keda.enabled and worker.autoscaling.enabled" }}{{ end }}
{{- end }}
{{- range list "keda" "rules" }}
{{- if and (get $.Values .).enabled (not $.Values.serviceMonitor.enabled) }}
{{- fail (printf "%s.enabled needs serviceMonitor.enabled, whose labels it queries" .) }}
{{- end }}
{{- end }}
{{- $scalers := dict "keda" .Values.keda }}
{{- range list "gateway" "orchestrator" "worker" }}
{{- $_ := set $scalers (printf "%s.autoscaling" .) (get $.Values .).autoscaling }}
{{- end }}
{{- range $key, $scaler := $scalers }}
{{- if gt (int $scaler.minReplicas) (int $scaler.maxReplicas) }}{{ fail (printf "%s.minReplicas exceeds maxReplicas" $key) }}{{ end }}
{{- end }}
