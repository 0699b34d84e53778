export * from './body.ts';
export * from './consequences.ts';
export * from './extras.ts';
export * from './ids.ts';
export * from './outside-records.ts';
export * from './payload.ts';
export * from './record.ts';
export * from './reply.ts';
