export * from './log.ts';
export * from './metrics.ts';
export * from './process-metrics.ts';
export * from './tracing.ts';
export * from './pulse.ts';
