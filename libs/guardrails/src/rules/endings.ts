import { fieldsMadeBy } from '../fields.ts';
import type { Rule } from '../finding.ts';
import type { Subject } from '../subject.ts';
import type { Suspect } from '../suspect.ts';

const MESSAGE_FIELD = /^(?:subject|html|text|message|markdown|blocks|email_?(?:body|subject|html))$/i;
const PREPARING = /\b(?:format|compose|prepare|build|draft|render)\b/i;
const LEAVES_A_TRACE = /\b(?:\$?getWorkflowStaticData|\$execution|console|helpers|throw|raise|print)\b|\$execution/;

function endsBranch({ graph }: Subject, { name }: Suspect): boolean {
  return graph.incoming(name).length > 0 && graph.outgoing(name).length === 0;
}

/** Whether the last node's items go to someone: a caller, a request, a chat or the person who runs it by hand. */
function isResultUsed(subject: Subject, { name }: Suspect): boolean {
  const triggers = subject.before(name).filter(({ role }) => role === 'trigger');
  const isManualOnly =
    triggers.every(({ kind }) => kind === 'manualTrigger') && !subject.suspects.some(({ role }) => role === 'message');
  const answers = ({ kind, parameters }: Suspect): boolean =>
    kind === 'executeWorkflowTrigger' || kind.endsWith('chatTrigger') || parameters.responseMode === 'lastNode';
  return isManualOnly || triggers.some(answers);
}

/** Whether it stands on one way out of a gate, while another leads to a send or a write. */
function isBesideDelivery(subject: Subject, { name }: Suspect): boolean {
  const delivers = (other: string): boolean => ['message', 'write'].includes(subject.get(other).role);
  for (const { from } of subject.wayTo(subject.graph.incoming(name)[0]!)) {
    const { role, isEffect } = subject.get(from);
    if (role === 'gate') return [...subject.after(from)].some(delivers);
    if (isEffect) break;
  }
  return false;
}

export const deadEnd: Rule = {
  id: 'dead-end',
  severity: 'warning',
  summary: 'A branch that ends in a formatter, whose result nothing uses',
  *check(suspect, subject) {
    const { name, kind, role, isCode, scripts } = suspect;
    if (!(role === 'format' || isCode) || !endsBranch(subject, suspect) || subject.isMentioned(name)) return;
    if (scripts.some(({ source }) => LEAVES_A_TRACE.test(source))) return;
    const makesMessage =
      kind === 'markdown' || PREPARING.test(name) || fieldsMadeBy(suspect).some((field) => MESSAGE_FIELD.test(field));
    if ((!makesMessage && !isBesideDelivery(subject, suspect)) || isResultUsed(subject, suspect)) return;
    yield {
      message: 'Its branch ends here, so what it makes is never sent or saved',
      mend: 'Connect the node that delivers it. To end a branch on purpose, end it in a No Operation.',
    };
  },
};

export const disabledAction: Rule = {
  id: 'disabled-action',
  severity: 'warning',
  summary: 'A branch that ends in a disabled action',
  seesDisabled: true,
  *check(suspect, subject) {
    const { node, role, kind, name } = suspect;
    if (!node.disabled || !(role === 'message' || role === 'write' || kind === 'executeWorkflow')) return;
    const isFed = subject.graph.incoming(name).some(({ from }) => !subject.get(from).node.disabled);
    const isIdle = (other: string): boolean =>
      subject.get(other).node.disabled === true || subject.get(other).kind === 'noOp';
    if (!isFed || ![...subject.after(name)].every(isIdle)) return;
    yield {
      message: 'It is disabled, so its branch ends in success and does nothing',
      mend: 'Enable it, or remove the branch.',
    };
  },
};

export const unconnectedErrorOutput: Rule = {
  id: 'unconnected-error-output',
  severity: 'warning',
  summary: 'An error output that is left unconnected',
  *check({ name, errorOutput }, { graph }) {
    if (errorOutput === undefined || graph.incoming(name).length === 0) return;
    if (graph.outgoing(name).some(({ output }) => output >= errorOutput)) return;
    yield {
      message: 'Its error output leads nowhere, so failed items vanish and the execution succeeds',
      mend: 'Connect the error output, or let the node stop the workflow on error.',
    };
  },
};
