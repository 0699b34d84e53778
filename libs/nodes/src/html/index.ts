import { mapItems, type NodeType, selector, shownWhen, text } from '@millrace/node-kit';
import { extractFromHtml, type ExtractionParameters, extractionProperties } from './extraction.ts';
import { htmlTable, tableOptions, type TableOptions } from './table.ts';

interface HtmlParameters extends ExtractionParameters {
  operation: 'generateHtmlTemplate' | 'extractHtmlContent' | 'convertToHtmlTable';
  html: string;
  options: ExtractionParameters['options'] & TableOptions;
}

export const html: NodeType<HtmlParameters> = {
  description: {
    name: 'n8n-nodes-base.html',
    displayName: 'HTML',
    description: 'Fills in a page, takes values from one, or makes a table of the items.',
    version: [1, 1.1, 1.2],
    properties: [
      selector('operation', 'Operation', {
        generateHtmlTemplate: 'Fill In a Template',
        extractHtmlContent: 'Extract Content',
        convertToHtmlTable: 'Make a Table',
      }),
      ...shownWhen({ operation: ['generateHtmlTemplate'] }, [{ ...text('html', 'Template'), evaluation: 'embedded' }]),
      ...shownWhen({ operation: ['extractHtmlContent'] }, extractionProperties),
      ...shownWhen({ operation: ['convertToHtmlTable'] }, [tableOptions]),
    ],
  },
  async run(context) {
    const { items, files, version } = context;
    switch (context.typed.operation) {
      case 'generateHtmlTemplate':
        return mapItems(context, (_item, parameters) => ({ json: { html: parameters.html } }));
      case 'extractHtmlContent':
        return mapItems(context, (item, parameters) => extractFromHtml(item, parameters, files, version >= 1.2));
      case 'convertToHtmlTable': {
        const parametersOf = await context.parametersFor([...items.keys()]);
        const table = htmlTable(items, (index) => parametersOf(index).options);
        return { outputs: [[{ json: { table }, pairedItem: items.map((_, item) => ({ item })) }]] };
      }
    }
  },
};
