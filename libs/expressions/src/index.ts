export * from './evaluate.ts';
export { type Reader, ScopeReader } from './reader.ts';
export * from './run-scope.ts';
export * from './slow-path.ts';
export { compileForSandbox, compileTemplate, type Template, type TemplateStyle } from './template.ts';
export * from './key.ts';
export { parseExpression } from './parse.ts';
export { split } from './split.ts';
