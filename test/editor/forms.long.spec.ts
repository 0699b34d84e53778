import { globSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '@jest/globals';
import { ROOT } from '../harness/instance.ts';
import { editorSuite } from './suite.ts';

const { visit, client } = editorSuite();

const BATCH = 25;

/** One of each type, version and operation that the conformance cases have, with the parameters that n8n saved. */
function recordedNodes() {
  const nodes = globSync(join(ROOT, 'test/conformance/cases/**/*.json'))
    .flatMap((file) => Object.values(JSON.parse(readFileSync(file, 'utf8')).workflows ?? {}))
    .flatMap((workflow) => workflow.nodes);
  const kindOf = ({ type, typeVersion, parameters: { operation, mode } = {} }) =>
    JSON.stringify([type, typeVersion, operation, mode]);
  return [...new Map(nodes.map((node) => [kindOf(node), node])).values()];
}

test('every type of node has a form, new or as n8n saved it, and opening one changes nothing', async () => {
  const { data: types } = (await client().api('GET', '/node-types')).body;
  const all = [...types.map(({ name, version }) => ({ type: name, typeVersion: version })), ...recordedNodes()];
  const editor = await visit('/');
  for (let from = 0; from < all.length; from += BATCH) {
    const nodes = all
      .slice(from, from + BATCH)
      .map((node, at) => ({ ...node, id: undefined, name: `${node.type} ${at}`, position: [at * 200, 0] }));
    const { id } = (await client().api('POST', '/workflows', { name: 'Forms', nodes, connections: {}, settings: {} }))
      .body;
    await editor.page.goto(`/workflow/${id}`);
    await editor.node(nodes[0].name).dblclick();
    for (const { name, type } of nodes) {
      const panel = editor.page.getByRole('complementary', {
        name: type.endsWith('stickyNote') ? 'Note' : `Node ${name}`,
        exact: true,
      });
      await panel.locator('.parameters > :not(.loading), .side-body > pre').first().waitFor();
      if (process.env.SCREENSHOTS && from < types.length)
        await panel.screenshot({ path: `${process.env.SCREENSHOTS}/form ${type}.png` });
      await editor.keys('ArrowRight');
    }
    expect(await editor.page.getByRole('button', { name: 'Undo' }).isDisabled()).toBe(true);
  }
});
