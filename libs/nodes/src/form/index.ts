import {
  fileOf,
  jsonParameter,
  type NodeContext,
  type NodeType,
  parseLenientJson,
  type Pause,
  type WebhookBehaviour,
} from '@millrace/node-kit';
import { readFields } from '../forms/fields.ts';
import { type Ending, type Form, webUrl } from '../forms/form.ts';
import { storePage, waitingPage } from '../forms/waiting.ts';
import { limitOf } from '../wait/limit.ts';
import { description, type Parameters } from './description.ts';

type Context = NodeContext<Parameters>;

/**
 * An ending is a short wait, whose record keeps the page for as long as the execution is kept. The pause is for an
 * execution that is not kept at all: the browser, which looks at least once a second, still gets its page.
 */
const ENDING_MS = 2000;

export const form: NodeType<Parameters> = {
  description,
  traits: () => ({ takesRequest: true }),
  // The gateway calls it with the parameters that the pause carries, not with the node's own.
  webhook: waitingPage as WebhookBehaviour<unknown>,
  run: async (context) => ({ pause: await pauseOf(await context.parameters(), context) }),
};

async function pauseOf(parameters: Parameters, context: Context): Promise<Pause> {
  const isEnding = parameters.operation === 'completion';
  const webhook = await storePage((isEnding ? endingOf : pageOf)(parameters, context), context.files);
  return { webhook, until: isEnding ? Date.now() + ENDING_MS : limitOf(parameters, context.timezone) };
}

function pageOf({ formFields, jsonOutput, options }: Parameters, { version, timezone }: Context): Form {
  return {
    title: options.formTitle ?? '',
    description: options.formDescription ?? '',
    fields: readFields(
      formFields ? formFields.values : jsonParameter(jsonOutput, 'jsonOutput', parseLenientJson),
      version,
    ),
    buttonLabel: options.buttonLabel,
    css: options.customCss,
    timezone,
    authentication: 'none',
    // With no page after it, the sender waits to hear how the execution ended.
    responseMode: 'lastNode',
  };
}

function endingOf(parameters: Parameters, { items }: Context): Ending {
  const {
    completionTitle = '',
    completionMessage = '',
    redirectUrl,
    responseText,
    inputDataFieldName,
    options,
  } = parameters;
  return {
    title: completionTitle,
    message: completionMessage,
    name: options.formTitle,
    css: options.customCss,
    redirectUrl: redirectUrl === undefined ? undefined : webUrl(redirectUrl),
    page: responseText,
    file: inputDataFieldName === undefined ? undefined : fileOf(items[0]!, inputDataFieldName),
  };
}
