import { forEachItem, type Item, type NodeType, relink } from '@millrace/node-kit';

interface Parameters {
  dataToSave: { values?: { key: string; value: string }[] };
}

export const executionData: NodeType<Parameters> = {
  description: {
    name: 'n8n-nodes-base.executionData',
    displayName: 'Execution Data',
    description: 'Labels the execution with texts, which `$execution.customData` reads.',
    version: [1, 1.1],
    properties: [
      {
        name: 'operation',
        displayName: 'Operation',
        type: 'options',
        default: 'save',
        options: [{ name: 'Save', value: 'save' }],
      },
      {
        name: 'dataToSave',
        displayName: 'Labels',
        type: 'fixedCollection',
        default: {},
        typeOptions: { multipleValues: true },
        options: [
          {
            name: 'values',
            displayName: 'Label',
            values: [
              { name: 'key', displayName: 'Key', type: 'string', default: '' },
              { name: 'value', displayName: 'Value', type: 'string', default: '' },
            ],
          },
        ],
      },
    ],
  },
  run(context) {
    const passed: Item[] = [];
    return forEachItem(context, [passed], (item, { dataToSave }, index) => {
      for (const { key, value } of dataToSave.values ?? []) context.setCustomData(key, value);
      passed.push(relink(item, index));
    });
  },
};
