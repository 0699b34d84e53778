import {
  AddressList,
  collection,
  flag,
  headerOf,
  type IncomingRequest,
  messageOf,
  NodeError,
  type NodeType,
  type Property,
  shownWhen,
  text,
} from '@millrace/node-kit';
import { isbot } from 'isbot';
import {
  type Form,
  FORM_TRIGGER,
  formOf,
  formOptions,
  type FormParameters,
  formProperties,
  loginProperty,
} from '../forms/form.ts';
import { credentialsFor, FORM_METHODS, preflight, serveForm } from '../forms/serve.ts';
import { Refusal } from '../webhook/refusal.ts';

interface Parameters extends FormParameters {
  path?: string;
  authentication: Form['authentication'];
  options: FormParameters['options'] & {
    path?: string;
    ignoreBots?: boolean;
    ipWhitelist?: string;
    useWorkflowTimezone?: boolean;
  };
}

const properties: Property[] = [
  loginProperty('authentication'),
  ...shownWhen({ '@version': [1, 2, 2.1] }, [text('path', 'Path')]),
  ...formProperties,
  collection('options', 'Options', [
    ...formOptions,
    text('path', 'Path'),
    flag('ignoreBots', 'Refuse bots'),
    text('ipWhitelist', 'Allowed addresses'),
    flag('useWorkflowTimezone', "Use the workflow's time zone", true),
  ]),
];

export const formTrigger: NodeType<Parameters> = {
  description: {
    name: FORM_TRIGGER,
    displayName: 'Form Trigger',
    description: 'Serves a form, and starts an execution for each submission.',
    version: [1, 2, 2.1, 2.2, 2.3, 2.4, 2.5],
    // The gateway serves the page, and runs no user code.
    properties: properties.map((property) => ({ ...property, noDataExpression: true })),
  },
  trigger: { on: 'webhook' },
  traits(parameters, version) {
    const credentials = credentialsFor(parameters.authentication);
    try {
      formOf(parameters, version);
      addressesOf(parameters.options.ipWhitelist);
      return { credentials };
    } catch (error) {
      return { credentials, problems: [messageOf(error)] };
    }
  },
  webhook: {
    route({ path: typed, options }, version) {
      const path = (typed || options.path || '').trim().replace(/^\/+|\/+$/g, '');
      return version === 1
        ? { methods: FORM_METHODS, path, suffix: 'n8n-form' }
        : { methods: FORM_METHODS, path, page: 'form' };
    },
    preflight,
    receive(request, context) {
      const { parameters, version } = context;
      const { authentication, options } = parameters;
      const timezone = (options.useWorkflowTimezone ?? version > 2) ? context.timezone : 'utc';
      const check = (): void => checkVisitor(request, options);
      return serveForm({ ...formOf(parameters, version), authentication, timezone }, request, context, check);
    },
  },
};

function addressesOf(listed = ''): AddressList | undefined {
  const entries = listed.match(/[^\s,]+/g);
  if (!entries) return undefined;
  const addresses = new AddressList();
  const wrong = entries.find((entry) => !addresses.add(entry));
  if (wrong) throw new NodeError(`"${wrong}" in ipWhitelist is not an IP address or range`);
  return addresses;
}

function checkVisitor({ ip, headers }: IncomingRequest, { ipWhitelist, ignoreBots }: Parameters['options']): void {
  if (addressesOf(ipWhitelist)?.has(ip) === false) throw new Refusal(403, 'The form is not open to this address');
  if (ignoreBots && isbot(headerOf(headers, 'user-agent'))) throw new Refusal(403, 'The form is not open to bots');
}
