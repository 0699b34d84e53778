import type { Rule } from '../finding.ts';

/** These say something of a node whether or not it has run. */
const ALWAYS_READABLE = new Set(['isExecuted', 'params', 'parameter', 'context', 'runIndex']);

export const missingNode: Rule = {
  id: 'missing-node',
  severity: 'error',
  summary: "$('X') where the workflow has no node X",
  *check({ reads }, { graph, suspects }) {
    for (const { node, parameter } of reads) {
      if (node === undefined || graph.has(node)) continue;
      const alike = suspects.find(({ name }) => name.trim().toLowerCase() === node.trim().toLowerCase());
      const mend = alike ? `Write "${alike.name}".` : 'Name a node that comes before this one.';
      yield { parameter, message: `It reads the node "${node}", and the workflow has none of that name`, mend };
    }
  },
};

export const notUpstream: Rule = {
  id: 'not-upstream',
  severity: 'error',
  summary: "$('X') where no connection leads from X to the node",
  *check({ name, reads }, subject) {
    const { graph } = subject;
    // A node without an input is left over, or hangs on an agent and sees what that sees.
    if (graph.incoming(name).length === 0) return;
    const tested = reads.filter(({ path }) => path[0] === 'isExecuted').map(({ node }) => node);
    for (const { node, pick, stage, path, parameter } of reads) {
      if (node === undefined || node === name || !graph.has(node) || tested.includes(node)) continue;
      if ((stage !== 'json' && ALWAYS_READABLE.has(path[0]!)) || subject.leadsTo(node, name)) continue;
      const mend = `Connect "${node}" so that it comes before this node, or join the two branches with a Merge.`;
      if (pick === 'linked') {
        yield {
          parameter,
          message: `It reads $('${node}').item, and no connection leads from "${node}" to here`,
          mend,
        };
      } else if (subject.leadsTo(name, node)) {
        yield { parameter, message: `It reads "${node}", which runs only after it`, mend };
      } else {
        const message = `It reads "${node}", which is not upstream. That fails unless it happens to have run first`;
        yield { parameter, message, mend, severity: 'warning' };
      }
    }
  },
};
