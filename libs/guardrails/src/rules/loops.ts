import type { Rule } from '../finding.ts';
import type { Subject } from '../subject.ts';
import type { Suspect } from '../suspect.ts';

export const loopNeverReturns: Rule = {
  id: 'loop-never-returns',
  severity: 'error',
  summary: 'A loop with no way back',
  *check(loop, subject) {
    if (!loop.isLoop || subject.graph.incoming(loop.name).length === 0 || subject.bodyOf(loop).has(loop.name)) return;
    const isSwapped =
      subject.after(loop.name, 1 - loop.loopOutput, loop.name).has(loop.name) && subject.bodyOf(loop).size === 0;
    yield {
      message: 'Nothing leads from its loop output back to it, so it stops after the first batch',
      mend: isSwapped
        ? 'Move the work from the done output to the loop output.'
        : "Connect the last node of the loop's work to its input.",
    };
  },
};

/** Why a node may give nothing at all for the items that it got. */
function silenceOf(suspect: Suspect): string | undefined {
  const { kind, role, node, parameters, scripts, reads } = suspect;
  if (node.disabled || node.alwaysOutputData) return undefined;
  if (kind === 'filter') return 'When it keeps no item';
  // Code that only guards against an empty input never gets one.
  const countsInput = reads.some(({ stage, path }) => stage === 'list' && path[0] === 'length');
  if (suspect.takesAllItems && scripts[0]?.facts.mayReturnNothing && !countsInput) return 'When it returns no item';
  if (kind === 'switch' && parameters.mode !== 'expression') {
    const fallback = suspect.at('options.fallbackOutput') ?? parameters.fallbackOutput ?? 'none';
    return fallback === 'none' || fallback === -1 ? 'When no rule matches' : undefined;
  }
  return (role === 'list' || role === 'lookup') && kind !== 'httpRequest' && !node.continueOnFail
    ? 'When it finds nothing'
    : undefined;
}

/** The outputs of which a run may use only one. */
function alternativesOf(suspect: Suspect): number[] {
  const { node, role, prepared, errorOutput, kind } = suspect;
  if (node.disabled) return [0];
  if (suspect.isLoop) return [1 - suspect.loopOutput];
  const outputs = role === 'gate' && !node.alwaysOutputData ? (prepared.traits.outputs ?? 1) : 1;
  const isOldSwitch = kind === 'switch' && node.typeVersion === 1;
  return [...Array(isOldSwitch ? 0 : outputs).keys(), ...(errorOutput === undefined ? [] : [errorOutput])];
}

/** Whether a turn that takes this output goes on to the loop, or fails the execution aloud. */
function returnsBy(subject: Subject, loop: Suspect, name: string, output: number): boolean {
  const reached = subject.after(name, output, loop.name);
  return reached.has(loop.name) || [...reached].some((each) => subject.get(each).kind === 'stopAndError');
}

export const loopTurnLost: Rule = {
  id: 'loop-turn-lost',
  severity: 'warning',
  summary: 'A turn of a loop that can send nothing back',
  *check(suspect, subject) {
    const { name, scripts, prepared } = suspect;
    const silence = silenceOf(suspect);
    const alternatives = alternativesOf(suspect);
    if (
      (!silence && alternatives.length < 2) ||
      scripts.some(({ source }) => /noItemsLeft|\.context\b|unIndex/.test(source))
    )
      return;
    for (const loop of subject.loops) {
      if (!subject.bodyOf(loop).has(name) || !subject.after(name, undefined, loop.name).has(loop.name)) continue;
      if (hasWayAround(subject, loop, name)) continue;
      const lost = alternatives.find((output) => !returnsBy(subject, loop, name, output));
      if (!silence && lost === undefined) continue;
      const output = lost === suspect.errorOutput ? 'error' : (prepared.traits.outputNames?.[lost!] ?? lost);
      return yield {
        message: `${silence ?? `When all items take its output "${output}"`}, nothing goes back to "${loop.name}", and the rest of the list is never processed`,
        mend: silence
          ? `Turn on Always Output Data, or route the other case back to "${loop.name}".`
          : `Connect that output back to "${loop.name}".`,
      };
    }
  },
};

/** Whether a branch beside the node takes the turn back. The other output of a gate before it is no such branch. */
function hasWayAround(subject: Subject, loop: Suspect, name: string): boolean {
  const stops = (each: string): boolean => each === name || each === loop.name;
  for (const last of subject.graph.incoming(name)) {
    for (const { from, output, to } of subject.wayTo(last)) {
      const beside = subject.targets(from, output).filter((target) => target !== to);
      if (subject.reach(beside, stops).has(loop.name)) return true;
      if (from === loop.name) break;
    }
  }
  return false;
}

export const loopLastTurn: Rule = {
  id: 'loop-last-turn',
  severity: 'warning',
  summary: "A loop's node read by name after the loop, which gives only its last turn",
  *check({ name, reads }, subject) {
    for (const { node, stage, namesRun, parameter } of reads) {
      if (node === undefined || stage !== 'list' || namesRun) continue;
      const loop = subject.loops.find((each) => {
        const body = subject.bodyOf(each);
        const isAfter = !body.has(name) && subject.leadsTo(each.name, name);
        return isAfter && node !== each.name && body.has(node) && body.has(each.name);
      });
      if (!loop) continue;
      yield {
        parameter,
        message: `It reads all of "${node}" after the loop "${loop.name}", and gets only the last turn's items`,
        mend: `Connect what is wanted back to "${loop.name}", whose done output holds the items of every turn.`,
      };
    }
  },
};

export const alwaysOutputInCycle: Rule = {
  id: 'always-output-in-cycle',
  severity: 'error',
  summary: 'Always Output Data on an If or a Switch in a cycle',
  *check({ name, kind, node }, subject) {
    if (!node.alwaysOutputData || (kind !== 'if' && kind !== 'switch') || !subject.after(name).has(name)) return;
    const mend = 'Turn Always Output Data off, and connect each output to where it should lead.';
    const mayEnd = (each: string): boolean => subject.get(each).isLoop || subject.get(each).role === 'gate';
    if (subject.after(name, 0, mayEnd).has(name)) {
      yield { message: 'With Always Output Data its first output always gets an item, so the cycle never ends', mend };
    } else {
      const message = 'With Always Output Data its first output gets an empty item in every turn that takes another';
      yield { message, mend, severity: 'warning' };
    }
  },
};
