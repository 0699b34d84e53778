export * from './marks.ts';
export * from './plan.ts';
export { renameReferences } from './references.ts';
export * from './results.ts';
export { type TestedWorkflow, Topology } from './topology.ts';
