import { actOnItems, type NodeType, requestOptions } from '@millrace/node-kit';
import { approvalMail, approvalPage, approvalProperties, sendAndWait } from '../approvals/index.ts';
import { authentication, credentialTypeOf } from '../google/api.ts';
import { gmailCredential, serviceAccountCredential } from '../google/credentials.ts';
import { operationProperties } from '../lists/operations.ts';
import { Mailbox } from './mailbox.ts';
import { operations, type Parameters } from './operations.ts';
import { send } from './sending.ts';

export const gmail: NodeType<Parameters> = {
  description: {
    name: 'n8n-nodes-base.gmail',
    displayName: 'Gmail',
    description: 'Sends, finds and labels mail, and can wait for an answer.',
    version: [2, 2.1, 2.2],
    properties: [
      authentication,
      ...operationProperties(operations, ({ properties }) => properties),
      ...approvalProperties,
      requestOptions,
    ],
  },
  credentials: [gmailCredential, serviceAccountCredential],
  traits: ({ authentication, operation }) => ({
    effect: true,
    credentials: [credentialTypeOf(authentication, gmailCredential)],
    takesRequest: operation === 'sendAndWait',
  }),
  pickLists: { labels: (outside, { authentication }) => new Mailbox(outside, authentication).labelChoices() },
  webhook: approvalPage,
  run(context) {
    const { authentication, resource, operation } = context.typed;
    if (operation === 'sendAndWait') {
      return sendAndWait(context, async ({ sendTo: to, subject = '', message }, buttons, outside) =>
        send(new Mailbox(outside, authentication), { to, subject, ...(await approvalMail(message, buttons)) }),
      );
    }
    let mailbox: Mailbox | undefined;
    return actOnItems(context, (task) =>
      operations[resource]![operation]!.act!((mailbox ??= new Mailbox(task.outside, authentication)), task, context),
    );
  },
};
