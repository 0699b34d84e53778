export * from './evaluate.ts';
export * from './run-scope.ts';
export * from './slow-path.ts';
export * from './template.ts';
