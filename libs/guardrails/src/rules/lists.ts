import { countInto, countOn } from '../counts.ts';
import { fieldsMadeBy } from '../fields.ts';
import type { Rule } from '../finding.ts';
import type { Read } from '../scripts/reads.ts';
import type { Subject } from '../subject.ts';
import type { Suspect } from '../suspect.ts';

const USE_ALL = 'Use $input.all().map(item => item.json) for the whole list.';
/** These look one item up, so they make no digest. */
const LOOKUPS = new Set(['find', 'findIndex', 'some', 'includes', 'indexOf', 'at']);

const isWholeList = ({ stage, path }: Read): boolean => stage === 'list' && !LOOKUPS.has(path[0]!);
const isOfInput = ({ node }: Read): boolean => node === undefined;

/** A node beside this one, on the same output, that takes what comes there for a list. */
function listReaderBeside(subject: Subject, { name }: Suspect): string | undefined {
  return subject
    .feeding(name)
    .flatMap(({ from, output }) => subject.targets(from, output))
    .find((other) => {
      const { kind, reads } = subject.get(other);
      return kind === 'aggregate' || reads.some((read) => isOfInput(read) && isWholeList(read));
    });
}

/** The first HTTP Request leaves an array in one item, and a node that is not known here may do so too. */
function mayGiveArray({ kind, node, prepared, role }: Suspect): boolean {
  return kind === 'httpRequest' ? node.typeVersion < 3 : !prepared.type && role === 'other';
}

function takesItemForArray(subject: Subject, { name }: Suspect, read: Read): boolean {
  const { node, stage, pick, path, asArray, hasFallback } = read;
  if (stage !== 'json' || pick !== 'first' || !asArray || hasFallback) return false;
  const senders = node === undefined ? subject.feeding(name).map(({ from }) => from) : [node];
  return senders.every((each) => {
    const sender = subject.graph.has(each) && subject.get(each);
    return sender && !mayGiveArray(sender) && !fieldsMadeBy(sender).includes(path[0]!);
  });
}

export const firstIsNotAll: Rule = {
  id: 'first-is-not-all',
  severity: 'warning',
  summary: '$input.first() taken for the whole list',
  *check(suspect, subject) {
    const mistaken = suspect.reads.find((read) => takesItemForArray(subject, suspect, read));
    if (mistaken) {
      return yield {
        parameter: mistaken.parameter,
        message: 'It treats the first item as an array. A list arrives as one item for each element',
        mend: mistaken.node === undefined ? USE_ALL : USE_ALL.replace('$input', () => `$('${mistaken.node}')`),
      };
    }
    const own = suspect.reads.filter(isOfInput);
    const firsts = own.filter(({ pick, hasFallback }) => pick === 'first' && !hasFallback);
    if (firsts.length === 0) return;
    const { parameter } = firsts[0]!;
    const readsOthers = own.some(({ pick, stage }) => pick !== 'first' && stage !== 'node');
    if (!suspect.takesAllItems || readsOthers) return;
    const { items, by } = countInto(subject, suspect);
    if (items === 'many') {
      const message = `It reads only the first of the items that "${by}" gives, and the others are dropped`;
      return yield { parameter, message, mend: `${USE_ALL} If one is meant, put a Limit before it.` };
    }
    const beside =
      items === 'unknown' && firsts.every(({ path }) => path.length === 0) && listReaderBeside(subject, suspect);
    if (beside)
      yield { parameter, message: `It takes only the first item of what "${beside}" reads as a list`, mend: USE_ALL };
  },
};

function variesByItem({ reads, scripts, texts }: Suspect): boolean {
  return (
    reads.some(({ pick }) => pick === 'linked' || pick === 'position' || pick === 'implied position') ||
    scripts.some(({ facts }) => facts.isOpaque || facts.globals.has('$itemIndex')) ||
    texts.some(
      ({ key, text }) => /binary|attachment|inputDataField/i.test(key) || /^(?:autoMap|binaryData$)/.test(text),
    )
  );
}

/** The Set before the node, when it gives every item the same digest. */
function digestMaker(subject: Subject, { name }: Suspect): Suspect | undefined {
  const edges = subject.feeding(name);
  const maker = edges.length === 1 ? subject.get(edges[0]!.from) : undefined;
  if (maker?.kind !== 'set' || maker.node.disabled || maker.parameters.includeOtherFields !== false) return undefined;
  return maker.reads.some(isWholeList) && !variesByItem(maker) ? maker : undefined;
}

export const digestPerItem: Rule = {
  id: 'digest-per-item',
  severity: 'warning',
  summary: 'A digest that is sent once for each item',
  *check(suspect, subject) {
    const { role, reads } = suspect;
    if ((role !== 'message' && role !== 'write') || Object.keys(suspect.node.parameters).length === 0) return;
    const { items, by } = countInto(subject, suspect);
    const maker = digestMaker(subject, suspect);
    const namesOtherItems = reads.some(({ node, pick }) => node !== undefined && pick === 'linked');
    if (items === 'one' || (maker ? namesOtherItems : variesByItem(suspect))) return;
    const lists = (maker?.reads ?? reads).filter(isWholeList);
    const isSure = items !== 'unknown' && (lists.length > 0 || role === 'message');
    if (!isSure && !lists.some(({ node }) => node === undefined || node === by)) return;
    yield {
      message: `It sends the same ${lists.length > 0 ? 'digest' : 'message'} once for each item${by ? ` that "${by}" gives` : ''}`,
      mend: 'Turn on Execute Once, or put an Aggregate before it.',
    };
  },
};

/** How a node parts an item's position from its source's. */
function shiftBy(subject: Subject, sender: Suspect, isExplicit: boolean): string | undefined {
  if (sender.node.disabled) return undefined;
  if (sender.kind === 'splitOut' || sender.role === 'list') return 'turns one item into many';
  if (!isExplicit) return undefined;
  if (['text', 'file'].includes(sender.at('options.response.response.responseFormat') as string)) return undefined;
  if (sender.role === 'lookup') return 'gives an item for each record that it gets';
  if (countInto(subject, sender).items === 'one') return undefined;
  if (sender.kind === 'sort') return 'changes the order';
  return sender.role === 'gate' && sender.kind !== 'limit' ? 'leaves items out' : undefined;
}

export const positionAfterFanOut: Rule = {
  id: 'position-after-fan-out',
  severity: 'warning',
  summary: "An item's source found by position, after a node that changes positions",
  *check({ name, reads }, subject) {
    for (const { node, pick, stage, parameter } of reads) {
      const isExplicit = pick === 'position';
      if (node === undefined || !(isExplicit || (pick === 'implied position' && stage === 'json'))) continue;
      for (const last of subject.feeding(name)) {
        const way = subject.wayTo(last);
        const start = way.findIndex(({ from }) => from === node);
        if (start === -1 || (!isExplicit && countOn(subject, way[start]!).items !== 'many')) continue;
        const between = way.slice(0, start).map(({ from }) => subject.get(from));
        const shifter = between.findLast((sender) => shiftBy(subject, sender, isExplicit));
        if (!shifter) continue;
        yield {
          parameter,
          message: `It finds its item of "${node}" by position, but "${shifter.name}" ${shiftBy(subject, shifter, isExplicit)}`,
          mend: `Follow the item's link: $('${node}').item, or $('${node}').itemMatching(index) in Code.`,
        };
      }
    }
  },
};
