import {
  choices,
  collection,
  dataOf,
  flag,
  isObject,
  type JsonObject,
  jsonReply,
  type Locator,
  NodeError,
  type NodeType,
  type Outside,
  readField,
  selector,
  shownWhen,
  text,
  toText,
  withoutExpressions,
} from '@millrace/node-kit';
import { accepted, appWebhook, eventIn, IGNORED } from '../webhook/app-events.ts';
import { Refusal } from '../webhook/refusal.ts';
import { checkSignature } from '../webhook/signatures.ts';
import { idOf, Slack, slackCredential } from './api.ts';
import { channel } from './messages.ts';

const IN_CHANNELS = ['any_event', 'message', 'app_mention', 'reaction_added', 'file_share'];
const EVENTS = [...IN_CHANNELS, 'file_public', 'channel_created', 'team_join'];
const NO_SECRET = 'The Slack credential has no signing secret, so requests cannot be verified';

interface Parameters {
  trigger: string[];
  channelId?: Locator;
  options: { userIds?: string[]; resolveIds?: boolean };
}

function isWanted(event: JsonObject, { trigger, channelId, options }: Parameters): boolean {
  const where = event.channel ?? event.channel_id ?? readField(event, 'item.channel');
  const isAboutWorkspace = !IN_CHANNELS.includes(toText(event.type)) && trigger.includes(toText(event.type));
  return (
    ['any_event', event.type, event.subtype].some((kind) => trigger.includes(toText(kind))) &&
    (!channelId || isAboutWorkspace || where === idOf(channelId)) &&
    !options.userIds?.flat().includes(toText(event.user))
  );
}

async function namesFor({ user, channel }: JsonObject, outside: Outside): Promise<JsonObject> {
  const slack = new Slack(outside);
  const [who, where] = await Promise.all([
    typeof user === 'string' && slack.call('users.info', { user }),
    typeof channel === 'string' && slack.call('conversations.info', { channel }),
  ]);
  return {
    ...(who && { user_resolved: toText(readField(who, 'user.name')) }),
    ...(where && { channel_resolved: toText(readField(where, 'channel.name')) }),
  };
}

export const slackTrigger: NodeType<Parameters> = {
  description: {
    name: 'n8n-nodes-base.slackTrigger',
    displayName: 'Slack Trigger',
    description: "Starts an execution for each event. Give its URL to the Slack app's Event Subscriptions.",
    version: [1],
    properties: withoutExpressions([
      selector('authentication', 'Authentication', { accessToken: 'Access token' }),
      { name: 'trigger', displayName: 'Events', type: 'multiOptions', default: [], options: choices(EVENTS) },
      ...shownWhen({ trigger: IN_CHANNELS }, [flag('watchWorkspace', 'In every channel')]),
      ...shownWhen({ watchWorkspace: [false] }, [{ ...channel, modes: ['id', 'list', 'url'] } as typeof channel]),
      collection('options', 'Options', [
        {
          ...text('userIds', 'Ignore these users'),
          pickList: 'users',
          typeOptions: { multipleValues: true },
          default: [],
        },
        flag('resolveIds', 'Add the names of the user and the channel'),
      ]),
    ]),
  },
  credentials: [slackCredential],
  traits: ({ trigger }) => ({ credentials: ['slackApi'], problems: trigger.length > 0 ? [] : ['Choose the events'] }),
  pickLists: {
    channels: (outside) => new Slack(outside).channels(),
    users: (outside) => new Slack(outside).choices('users.list', 'members'),
  },
  trigger: { on: 'webhook' },
  webhook: {
    ...appWebhook<Parameters>(async (request, context) => {
      const { signatureSecret } = await dataOf(context, slackCredential);
      if (!signatureSecret) throw new Refusal(403, NO_SECRET);
      await checkSignature(request, { scheme: 'slack', secrets: [signatureSecret] });
      const { type, challenge, event, event_id: id } = await eventIn(request);
      if (type === 'url_verification') return { refusal: jsonReply(200, { challenge }) };
      if (!isObject(event) || !isWanted(event, context.parameters)) return IGNORED;
      const names = context.parameters.options.resolveIds && (await namesFor(event, context.outside()));
      return accepted({ json: { ...event, ...names } }, id);
    }),
    async register(outside) {
      if (!(await dataOf(outside, slackCredential)).signatureSecret) throw new NodeError(NO_SECRET);
    },
  },
};
