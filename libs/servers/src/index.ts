export * from './child.ts';
export * from './mongo.ts';
export * from './nats.ts';
export * from './program.ts';
export * from './server.ts';
export * from './conda.ts';
export * from './debian.ts';
