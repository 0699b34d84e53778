import { actInBatches, type NodeType, type Outcome, outcomesOf, type Outside, type Task } from '@millrace/node-kit';
import { credentialTypeOf, Google } from '../google/api.ts';
import { serviceAccountCredential, SHEETS_SCOPE, sheetsCredential } from '../google/credentials.ts';
import { description, type Parameters } from './description.ts';
import { pickListsFor } from './pick-lists.ts';
import { read } from './reading.ts';
import { Sheet, type SheetParameters } from './sheet.ts';
import { write } from './writing.ts';

/** Google advises requests of at most 2 MB, and allows a user 60 a minute. */
const BATCH_ITEMS = 2000;
/** Before this version only the first item reads. */
const EACH_ITEM_VERSION = 4.2;

function googleOf(outside: Outside, { authentication }: SheetParameters): Google {
  return new Google(outside, credentialTypeOf(authentication, sheetsCredential), SHEETS_SCOPE);
}

export const googleSheets: NodeType<Parameters> = {
  description,
  credentials: [sheetsCredential, serviceAccountCredential],
  traits: ({ authentication }) => ({ effect: true, credentials: [credentialTypeOf(authentication, sheetsCredential)] }),
  pickLists: pickListsFor(googleOf),
  run(context) {
    const isRead = context.typed.operation === 'read';
    const onOneSheet = async (tasks: Task<Parameters>[]): Promise<Outcome[]> => {
      const { outside, parameters } = tasks[0]!;
      const sheet = await Sheet.open(googleOf(outside, parameters), parameters);
      return isRead ? read(sheet, tasks, context.version) : write(sheet, tasks, context);
    };
    return actInBatches(context, BATCH_ITEMS, async (tasks) => {
      const acting = isRead && context.version < EACH_ITEM_VERSION ? tasks.filter(({ index }) => index === 0) : tasks;
      const bySheet = Map.groupBy(acting, ({ parameters: { documentId, sheetName, options } }) =>
        JSON.stringify([documentId, sheetName, options]),
      );
      const outcomes = new Map<Task<Parameters>, Outcome>();
      for (const same of bySheet.values()) {
        for (const [at, outcome] of (await outcomesOf(same, onOneSheet, false)).entries())
          outcomes.set(same[at]!, outcome);
      }
      return tasks.map((task) => outcomes.get(task) ?? []);
    });
  },
};
