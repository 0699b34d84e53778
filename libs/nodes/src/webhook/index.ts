import type { NodeType } from '@millrace/node-kit';
import { requestTraits, webhookBehaviour } from './behaviour.ts';
import { description, type RequestParameters } from './description.ts';
import { methodsOf } from './plan.ts';

export { requestTraits, webhookBehaviour } from './behaviour.ts';
export {
  authenticationProperty,
  methodProperty,
  requestOptions,
  responseHeadersProperty,
  responseProperties,
} from './description.ts';
export type { RequestParameters } from './description.ts';

export const webhook: NodeType<RequestParameters> = {
  description,
  trigger: { on: 'webhook' },
  traits: (parameters) => {
    const methods = methodsOf(parameters);
    return { outputs: methods.length, outputNames: methods, ...requestTraits(parameters) };
  },
  webhook: webhookBehaviour,
};
