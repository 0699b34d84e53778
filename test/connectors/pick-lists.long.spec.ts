import { expect, test } from '@jest/globals';
import { editorSuite } from '../editor/suite.ts';
import { node } from '../harness/workflows.ts';
import { startGoogle } from './fakes/google.ts';
import { Rig, sharedServer } from './rig.ts';

const { instance, visit } = editorSuite();
const rig = new Rig(instance);
const google = sharedServer(startGoogle);

test('a document and a sheet that are chosen in the editor are the ones that are read', async () => {
  google().state.rows = [['name'], ['Ada']];
  const account = await rig.credential('googleSheetsOAuth2Api', google().oauth2);
  const id = await rig.client.save([node('Start', 'manualTrigger', 1), node('Rows', 'googleSheets', 4.7, {}, account)]);
  const editor = await visit(`/workflow/${id}`);
  await editor.open('Rows');
  for (const [label, name] of Object.entries({ Document: 'Contacts', Sheet: "Ada's list" })) {
    await editor.press(`Choose ${label} from a list`);
    await editor.dialog.getByRole('option', { name }).click();
  }
  await editor.saved();
  const { body } = await rig.client.api('POST', `/workflows/${id}/runs`, {});
  expect((await rig.result(body.executionId)).rows).toEqual([{ row_number: 2, name: 'Ada' }]);
});
