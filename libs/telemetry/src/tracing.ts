import { hash } from 'node:crypto';

// No process sees a whole execution, so a span's id derives from the name of what it stands for: a job, or a node run.
// Any process can then name any span as a parent, and each span is written once, by whoever commits its end.

/** Where an execution's spans belong. Only a sampled execution has one. */
export interface TraceRef {
  traceId: string;
  /** The span that caused the journal's own job. */
  parentId: string;
  /** When, in epoch ms. */
  at: number;
  /** The sender's `tracestate`. */
  state?: string;
}

export type Attributes = Record<string, string | number | undefined>;

/** Something that has ended. */
export interface PastSpan {
  name: string;
  key: string;
  /** Unset for the journal's own job. */
  parentKey?: string;
  start: number;
  end: number;
  failed: boolean;
  attributes: Attributes;
}

export interface OpenSpan {
  /** For an execution that this span causes. */
  ref(): TraceRef;
  traceparent(): string;
  /** Links to the execution that a request resumes. */
  linkTo(trace: TraceRef, key: string): void;
  end(failed: boolean, attributes: Attributes): void;
}

export interface Tracer {
  /** The span of a request or a firing. None when it is not sampled. */
  begin(name: string, headers?: Record<string, unknown>): OpenSpan | undefined;
  beginCall(trace: TraceRef, parentKey: string, name: string): OpenSpan;
  write(trace: TraceRef, span: PastSpan): void;
  close(): Promise<void>;
}

export function spanIdOf(key: string): string {
  return hash('sha256', key).slice(0, 16);
}

/** For a journal that the job under `key` causes. */
export function traceBelow(trace: TraceRef | undefined, key: string, at: number): TraceRef | undefined {
  return trace && { ...trace, parentId: spanIdOf(key), at };
}

/** `tracer` is unset unless the standard `OTEL_*` settings name a collector, and then no part of the SDK is loaded. */
export class Tracing {
  constructor(readonly tracer?: Tracer) {}

  static async fromEnvironment(service: string): Promise<Tracing> {
    const {
      OTEL_SDK_DISABLED = '',
      OTEL_TRACES_EXPORTER,
      OTEL_EXPORTER_OTLP_ENDPOINT,
      OTEL_EXPORTER_OTLP_TRACES_ENDPOINT,
    } = process.env;
    const isWanted = OTEL_TRACES_EXPORTER || OTEL_EXPORTER_OTLP_ENDPOINT || OTEL_EXPORTER_OTLP_TRACES_ENDPOINT;
    if (!isWanted || OTEL_TRACES_EXPORTER === 'none' || OTEL_SDK_DISABLED.toLowerCase() === 'true')
      return new Tracing();
    const [{ OtelTracer }, { providerOptions }] = await Promise.all([
      import('./otel-tracer.ts'),
      import('./otel-settings.ts'),
    ]);
    return new Tracing(new OtelTracer(await providerOptions(service)));
  }
}
