const BUILT_IN = String.raw`\b(?:Array|BigInt|Boolean|Buffer|Date|DateTime|Error|Function|JSON|Map|Math|Number|Object|Promise|RegExp|Set|String|console)`;
const ASSIGNED = String.raw`${BUILT_IN}\.(?:prototype\.)?\w+\s*=[^=]`;
const DEFINED = String.raw`\.(?:assign|defineProperty|defineProperties)\(\s*${BUILT_IN}\.prototype\b`;
const CHANGES = new RegExp(`${ASSIGNED}|${DEFINED}`);

/**
 * Globals are put back after each task, but not what is inside them. A source that plainly changes a built-in gets a
 * new isolate each time. This is for correct results, not for safety: no isolate ever serves two workflows.
 */
export function changesBuiltIns(source: string): boolean {
  return CHANGES.test(source);
}
