export {
  definitionSchema,
  isObject,
  MAX_JSON_DEPTH,
  messageOf,
  NodeError,
  Outage,
  parseJson,
  relink,
} from '@millrace/workflow';
export type { BinaryFile, Delivery, Item, Json, JsonObject, Link } from '@millrace/workflow';
export * from './code.ts';
export * from './context.ts';
export * from './convert.ts';
export * from './description.ts';
export * from './disk.ts';
export * from './field-path.ts';
export * from './files.ts';
export * from './for-each-item.ts';
export * from './http.ts';
export * from './lenient-json.ts';
export * from './node-type.ts';
export * from './properties.ts';
export * from './result.ts';
export * from './watch.ts';
export * from './webhook.ts';
export * from './webhook-signature.ts';
export * from './parameters/prepared-node.ts';
export * from './address-list.ts';
export * from './content.ts';
export * from './headers.ts';
export * from './jwt.ts';
export * from './reply.ts';
export * from './typed-json.ts';
export { toText } from './parameters/coerce.ts';
export { compileKey, type KeyOf } from '@millrace/expressions';
export * from './pages/html.ts';
export * from './pages/page.ts';
export * from './history.ts';
export * from './actions.ts';
export * from './api-call.ts';
export * from './credential.ts';
export * from './events.ts';
export * from './multipart.ts';
export * from './outside.ts';
export * from './request-options.ts';
export * from './rest-node.ts';
export * from './on-first-use.ts';
export { noteSpent } from './spent-buffers.ts';
