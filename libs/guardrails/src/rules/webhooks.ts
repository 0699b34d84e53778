import type { Rule } from '../finding.ts';
import type { Subject } from '../subject.ts';
import type { Suspect } from '../suspect.ts';

const PROOF = /auth|sign|token|secret|key|hmac/i;

function takesRequest({ kind, prepared }: Suspect): boolean {
  return kind === 'webhook' || prepared.traits.takesRequest === true;
}

/** The enabled Respond nodes that would answer this node's request. */
function respondersAfter(subject: Subject, { name }: Suspect): Suspect[] {
  return [...subject.after(name, undefined, (each) => takesRequest(subject.get(each)))]
    .map((each) => subject.get(each))
    .filter(({ kind, node }) => kind === 'respondToWebhook' && !node.disabled);
}

export const respondMode: Rule = {
  id: 'respond-mode',
  severity: 'error',
  summary: "A Respond node that does not fit the webhook's mode",
  *check(suspect, subject) {
    const { kind, name, parameters } = suspect;
    if (
      kind === 'webhook' &&
      parameters.responseMode === 'responseNode' &&
      respondersAfter(subject, suspect).length === 0
    ) {
      yield {
        parameter: 'responseMode',
        message: 'It waits for a Respond to Webhook node, and none follows it',
        mend: 'Add one, or let the Webhook respond at once or when the last node ends.',
      };
    }
    if (kind !== 'respondToWebhook') return;
    const starts = subject
      .before(name)
      .filter((each) => (each.role === 'trigger' || takesRequest(each)) && !each.node.disabled);
    for (const hook of starts) {
      const mode = hook.parameters.responseMode ?? 'onReceived';
      if (hook.kind !== 'webhook' || (mode !== 'onReceived' && mode !== 'lastNode')) continue;
      if (!respondersAfter(subject, hook).includes(suspect)) continue;
      yield {
        message: `The Webhook "${hook.name}" answers by itself, so this response is never sent`,
        mend: `Set the response mode of "${hook.name}" to "responseNode", or remove this node.`,
      };
    }
    const hasNoRequest = ({ prepared: { type } }: Suspect): boolean =>
      type?.trigger !== undefined && type.trigger.on !== 'webhook';
    if (starts.length > 0 && starts.every(hasNoRequest)) {
      yield {
        message: 'No Webhook leads to it, so it has no request to answer',
        mend: 'Respond in the workflow that has the Webhook, or remove this node.',
        ...(!starts.some((each) => each.kind === 'executeWorkflowTrigger') && { severity: 'warning' }),
      };
    }
  },
};

export const publicWebhook: Rule = {
  id: 'public-webhook',
  severity: 'warning',
  summary: 'A webhook that anyone may call',
  *check(hook, subject) {
    if (
      hook.kind !== 'webhook' ||
      (hook.parameters.authentication ?? 'none') !== 'none' ||
      hook.at('options.ipWhitelist')
    )
      return;
    const checksProof = ({ role, isCode, reads }: Suspect): boolean =>
      (role === 'gate' || isCode) &&
      reads.some(({ path: [part, name = ''] }) => (part === 'headers' || part === 'query') && PROOF.test(name));
    if ([...subject.after(hook.name)].some((name) => checksProof(subject.get(name)))) return;
    yield {
      parameter: 'authentication',
      message: 'It has no authentication, so anyone who knows its URL can start the workflow',
      mend: 'Choose header, basic, JWT or signature authentication, or list the allowed addresses.',
    };
  },
};
