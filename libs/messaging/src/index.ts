export * from './bus.ts';
export * from './in-process.ts';
export * from './messages.ts';
export * from './strategy.ts';
