export * from './services.ts';
export * from './step-runner.ts';
export type { StepReport } from './step-report.ts';
export { Previewer } from './previewer.ts';
export { BodyCache, StepJournal } from './step-journal.ts';
export { Context } from './context.ts';
export type { StepState, Turn } from './step-state.ts';
export { type Act, type Outcome, takeTurn } from './turns.ts';
