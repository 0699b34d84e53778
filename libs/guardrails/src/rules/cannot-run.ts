import type { Rule } from '../finding.ts';

export const cannotRun: Rule = {
  id: 'cannot-run',
  severity: 'error',
  summary: 'A node, version or option that Millrace cannot run',
  *check({ name, prepared: { type, problems } }, { graph }) {
    // Publishing lets a node pass that is left over on the canvas.
    const isLeftOver = type && !type.trigger && graph.incoming(name).length === 0;
    const mend = type
      ? 'Change the node to what the node reference lists.'
      : 'Replace it, for example with an HTTP Request to the same service, or disable it.';
    for (const message of problems) yield { message, mend, ...(isLeftOver && { severity: 'warning' }) };
  },
};
