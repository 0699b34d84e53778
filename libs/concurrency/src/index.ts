export * from './batcher.ts';
export * from './gate.ts';
export * from './loop.ts';
export * from './retry.ts';
export * from './sampler.ts';
export * from './budget.ts';
