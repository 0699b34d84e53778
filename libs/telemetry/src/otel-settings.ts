import { getNumberFromEnv, getStringFromEnv } from '@opentelemetry/core';
import { defaultResource, detectResources, envDetector, resourceFromAttributes } from '@opentelemetry/resources';
import {
  AlwaysOffSampler,
  AlwaysOnSampler,
  BatchSpanProcessor,
  ParentBasedSampler,
  type Sampler,
  type SpanExporter,
  TraceIdRatioBasedSampler,
  type TracerProviderOptions,
} from '@opentelemetry/sdk-trace';

function refuse(name: string, supported: string): never {
  throw new Error(`${name}: "${getStringFromEnv(name)}" is not supported; use ${supported}`);
}

function sampler(): Sampler {
  const name = getStringFromEnv('OTEL_TRACES_SAMPLER') ?? 'parentbased_always_on';
  const ratio = Number(getStringFromEnv('OTEL_TRACES_SAMPLER_ARG') ?? 1);
  if (!(ratio >= 0 && ratio <= 1)) refuse('OTEL_TRACES_SAMPLER_ARG', 'a number from 0 to 1');
  const roots = new Map<string, Sampler>([
    ['always_on', new AlwaysOnSampler()],
    ['always_off', new AlwaysOffSampler()],
    ['traceidratio', new TraceIdRatioBasedSampler(ratio)],
  ]);
  const root =
    roots.get(name.replace(/^parentbased_/, '')) ??
    refuse('OTEL_TRACES_SAMPLER', `${[...roots.keys()].join(', ')}, or their parentbased_ forms`);
  return name.startsWith('parentbased_') ? new ParentBasedSampler({ root }) : root;
}

/** Each reads its own endpoint, headers, timeout, compression and certificates. */
async function exporter(): Promise<SpanExporter> {
  if ((getStringFromEnv('OTEL_TRACES_EXPORTER') ?? 'otlp') !== 'otlp') refuse('OTEL_TRACES_EXPORTER', 'otlp or none');
  const name = getStringFromEnv('OTEL_EXPORTER_OTLP_TRACES_PROTOCOL')
    ? 'OTEL_EXPORTER_OTLP_TRACES_PROTOCOL'
    : 'OTEL_EXPORTER_OTLP_PROTOCOL';
  switch (getStringFromEnv(name) ?? 'http/protobuf') {
    case 'http/protobuf':
      return new (await import('@opentelemetry/exporter-trace-otlp-proto')).OTLPTraceExporter();
    case 'http/json':
      return new (await import('@opentelemetry/exporter-trace-otlp-http')).OTLPTraceExporter();
    default:
      return refuse(name, 'http/protobuf or http/json');
  }
}

/** The standard settings, which the bare SDK leaves to its user. Spans beyond the queue's size are dropped. */
export async function providerOptions(service: string): Promise<TracerProviderOptions> {
  const own = resourceFromAttributes({ 'service.name': service === 'millrace' ? service : `millrace-${service}` });
  const processor = new BatchSpanProcessor({
    exporter: await exporter(),
    scheduledDelayMillis: getNumberFromEnv('OTEL_BSP_SCHEDULE_DELAY'),
    exportTimeoutMillis: getNumberFromEnv('OTEL_BSP_EXPORT_TIMEOUT'),
    maxQueueSize: getNumberFromEnv('OTEL_BSP_MAX_QUEUE_SIZE'),
    maxExportBatchSize: getNumberFromEnv('OTEL_BSP_MAX_EXPORT_BATCH_SIZE'),
  });
  return {
    sampler: sampler(),
    resource: defaultResource()
      .merge(own)
      .merge(detectResources({ detectors: [envDetector] })),
    spanProcessors: [processor],
  };
}
