import { mapItems, type NodeType } from '@millrace/node-kit';
import { extractFromHtml, type ExtractionParameters, extractionProperties } from '../html/extraction.ts';

export const htmlExtract: NodeType<ExtractionParameters> = {
  description: {
    name: 'n8n-nodes-base.htmlExtract',
    displayName: 'HTML Extract',
    description: 'Takes values from a page. The HTML node is its successor.',
    version: [1],
    properties: extractionProperties,
  },
  run: (context) => mapItems(context, (item, parameters) => extractFromHtml(item, parameters, context.files, false)),
};
