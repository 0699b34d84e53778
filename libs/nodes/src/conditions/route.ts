import { type Item, type ItemFailure, type NodeContext, type Outputs, relink, toNodeError } from '@millrace/node-kit';
import { Evaluator } from './evaluator.ts';

export interface Router<P> {
  /** The output or outputs that an item goes to. What it throws fails that item. */
  choose(parameters: P, evaluator: Evaluator): number | number[];
  /** As in `ItemFailure`. */
  passTo?: number;
}

/**
 * Sends each item, unchanged, where the router says. Without regexes that is one pass. With them, the first pass only
 * finds what the sandbox must answer, and is made again with the answers. Lists after the last one used are left out.
 */
export async function routeItems<P>(context: NodeContext<P>, router: Router<P>): Promise<Outputs> {
  const indexes = context.pending();
  const parametersOf = await context.parametersFor(indexes);
  const evaluator = new Evaluator(context);
  for (;;) {
    const outputs: Item[][] = [[]];
    const failures: ItemFailure[] = [];
    for (const index of indexes) {
      try {
        const chosen = router.choose(parametersOf(index), evaluator);
        const item = relink(context.items[index]!, index);
        if (typeof chosen === 'number') send(outputs, chosen, item);
        else for (const output of chosen) send(outputs, output, item);
      } catch (thrown) {
        failures.push({ index, error: toNodeError(thrown), passTo: router.passTo });
      }
    }
    if (!evaluator.regexes?.hasOpenTests) return { outputs, failures };
    await evaluator.regexes.answer((task) => context.runCode(task));
  }
}

function send(outputs: Item[][], output: number, item: Item): void {
  while (outputs.length <= output) outputs.push([]);
  outputs[output]!.push(item);
}
