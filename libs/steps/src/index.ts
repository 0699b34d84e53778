export * from './services.ts';
export * from './step-runner.ts';
export type { StepReport } from './step-report.ts';
export { Previewer } from './previewer.ts';
export { BodyCache, StepJournal } from './step-journal.ts';
