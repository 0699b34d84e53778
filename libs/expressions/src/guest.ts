// What runs inside an isolate. Nothing here may reach the parser or a module of Node.
export { type CallExtension, extensionCaller } from './extensions/call.ts';
export type { Natives } from './extensions/natives.ts';
export type { Reader } from './reader.ts';
export type { RunFacts, StaticDataKind } from './run-scope.ts';
export { EXTENSION_CALLER, type Script, type ScriptTemplate, type SlowRequest } from './slow-path.ts';
export { leave, serialise } from './value.ts';
export { type Frame, type Variable } from './variables/data.ts';
export { EXPRESSION_VARIABLES, SHARED_VARIABLES } from './variables/sandboxed.ts';
export { InputView, toIndex, View } from './variables/views.ts';
