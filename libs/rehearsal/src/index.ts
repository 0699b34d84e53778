export { type Mock, type Mocked, Mocks, Unmocked } from './mocks.ts';
export { type Cue, rehearse } from './rehearse.ts';
export { Replayer } from './replay/replayer.ts';
export type { Credential, Stage } from './stage.ts';
export { type Run, Transcript } from './transcript.ts';
