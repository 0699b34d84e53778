export * from './services.ts';
export * from './step-runner.ts';
export type { StepReport } from './step-report.ts';
