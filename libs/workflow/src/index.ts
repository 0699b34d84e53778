export * from './format.ts';
export * from './graph.ts';
export * from './item.ts';
export * from './json.ts';
export * from './loading.ts';
export * from './node-error.ts';
