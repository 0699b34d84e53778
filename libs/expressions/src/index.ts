export * from './run-scope.ts';
