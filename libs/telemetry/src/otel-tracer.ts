import { setTimeout as sleep } from 'node:timers/promises';
import {
  type Context,
  defaultTextMapGetter,
  ROOT_CONTEXT,
  type Span,
  type SpanContext,
  SpanKind,
  SpanStatusCode,
  trace as traces,
  TraceFlags,
  type Tracer as SdkTracer,
} from '@opentelemetry/api';
import { TraceState, W3CTraceContextPropagator } from '@opentelemetry/core';
import {
  AlwaysOnSampler,
  RandomIdGenerator,
  TracerProvider,
  type TracerProviderOptions,
} from '@opentelemetry/sdk-trace';
import { type Attributes, type OpenSpan, type PastSpan, spanIdOf, type Tracer, type TraceRef } from './tracing.ts';

/** A dead collector must not hold up a shutdown. */
const LAST_EXPORT_MS = 2000;

function contextOf({ traceId, state }: TraceRef, spanId: string): SpanContext {
  return {
    traceId,
    spanId,
    traceFlags: TraceFlags.SAMPLED,
    isRemote: true,
    traceState: state ? new TraceState(state) : undefined,
  };
}

function under(trace: TraceRef, parentKey: string | undefined): Context {
  return traces.setSpanContext(
    ROOT_CONTEXT,
    contextOf(trace, parentKey === undefined ? trace.parentId : spanIdOf(parentKey)),
  );
}

function finish(span: Span, failed: boolean, attributes: Attributes, end?: number): void {
  if (failed) span.setStatus({ code: SpanStatusCode.ERROR });
  span.setAttributes(attributes).end(end);
}

function opened(span: Span): OpenSpan {
  const { traceId, spanId, traceState } = span.spanContext();
  return {
    ref: () => ({ traceId, parentId: spanId, at: Date.now(), state: traceState?.serialize() }),
    traceparent: () => `00-${traceId}-${spanId}-01`,
    linkTo: (trace, key) => void span.addLink({ context: contextOf(trace, spanIdOf(key)) }),
    end: (failed, attributes) => finish(span, failed, attributes),
  };
}

export class OtelTracer implements Tracer {
  readonly #propagator = new W3CTraceContextPropagator();
  readonly #provider: TracerProvider;
  /** Decides whether an execution is traced. */
  readonly #sampling: SdkTracer;
  /** For the spans of one that is. */
  readonly #writing: SdkTracer;
  #nextKey: string | undefined;

  constructor(options: TracerProviderOptions) {
    const random = new RandomIdGenerator();
    const idGenerator = {
      generateTraceId: (): string => random.generateTraceId(),
      generateSpanId: (): string => (this.#nextKey === undefined ? random.generateSpanId() : spanIdOf(this.#nextKey)),
    };
    this.#provider = new TracerProvider(options);
    this.#sampling = this.#provider.getTracer('millrace');
    this.#writing = new TracerProvider({ ...options, sampler: new AlwaysOnSampler(), idGenerator }).getTracer(
      'millrace',
    );
  }

  begin(name: string, headers?: Record<string, unknown>): OpenSpan | undefined {
    const parent = headers ? this.#propagator.extract(ROOT_CONTEXT, headers, defaultTextMapGetter) : ROOT_CONTEXT;
    const span = this.#sampling.startSpan(name, { kind: headers ? SpanKind.SERVER : SpanKind.INTERNAL }, parent);
    return span.isRecording() ? opened(span) : undefined;
  }

  beginCall(trace: TraceRef, parentKey: string, name: string): OpenSpan {
    return opened(this.#writing.startSpan(name, { kind: SpanKind.CLIENT }, under(trace, parentKey)));
  }

  write(trace: TraceRef, { name, key, parentKey, start, end, failed, attributes }: PastSpan): void {
    this.#nextKey = key;
    const span = this.#writing.startSpan(name, { startTime: start }, under(trace, parentKey));
    this.#nextKey = undefined;
    finish(span, failed, attributes, end);
  }

  async close(): Promise<void> {
    await Promise.race([this.#provider.shutdown().catch(() => {}), sleep(LAST_EXPORT_MS, undefined, { ref: false })]);
  }
}
