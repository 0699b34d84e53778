import { actOnItems, type NodeType, requestOptions, selector } from '@millrace/node-kit';
import { approvalPage, approvalProperties, sendAndWait } from '../approvals/index.ts';
import { operationProperties } from '../lists/operations.ts';
import { credentialTypeOf, Slack, slackCredential, slackOAuth2Credential } from './api.ts';
import { approvalBlocks, sendMessage } from './messages.ts';
import { operations, type Parameters } from './operations.ts';

export const slack: NodeType<Parameters> = {
  description: {
    name: 'n8n-nodes-base.slack',
    displayName: 'Slack',
    description: 'Sends messages and files, reads channels, and can wait for an answer.',
    version: [2, 2.1, 2.2, 2.3, 2.4],
    properties: [
      selector('authentication', 'Authentication', { accessToken: 'Access token', oAuth2: 'OAuth2' }),
      ...operationProperties(operations, ({ properties }) => properties),
      ...approvalProperties,
      requestOptions,
    ],
  },
  credentials: [slackCredential, slackOAuth2Credential],
  traits: ({ authentication, operation }) => ({
    effect: true,
    credentials: [credentialTypeOf(authentication)],
    takesRequest: operation === 'sendAndWait',
  }),
  pickLists: {
    channels: (outside, { authentication }) => new Slack(outside, authentication).channels(),
    users: (outside, { authentication }) => new Slack(outside, authentication).choices('users.list', 'members'),
  },
  webhook: approvalPage,
  run(context) {
    const { authentication, resource, operation } = context.typed;
    if (operation === 'sendAndWait') {
      return sendAndWait(context, (parameters, buttons, outside) => {
        const more = { text: parameters.message, blocks: approvalBlocks(parameters.message, buttons) };
        return sendMessage(new Slack(outside, authentication), 'chat.postMessage', parameters, more);
      });
    }
    return actOnItems(context, async ({ item, parameters, outside }) => {
      const result = await operations[resource]![operation]!.act!(
        new Slack(outside, authentication),
        parameters,
        item,
        context.files,
      );
      return [result].flat().map((json) => ({ json }));
    });
  },
};
