export * from './services.ts';
export * from './step-runner.ts';
