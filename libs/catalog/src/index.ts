export * from './catalog.ts';
export * from './documents.ts';
export * from './prepared-workflow.ts';
export * from './routes.ts';
export * from './shelf.ts';
export * from './node-outside.ts';
export { opensKeyCheck } from './key-check.ts';
export * from './sources.ts';
