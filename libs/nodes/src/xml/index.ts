import {
  collection,
  describeValue,
  flag,
  isObject,
  type JsonObject,
  mapItems,
  messageOf,
  NodeError,
  type NodeType,
  readField,
  requiredText,
  selector,
  shownWhen,
  text,
} from '@millrace/node-kit';
import type { BuilderOptions, ParserOptions } from 'xml2js';
import { parseXml, xml2js } from './parse.ts';

interface XmlParameters {
  mode: 'xmlToJson' | 'jsonToxml';
  dataPropertyName: string;
  options: ParserOptions & BuilderOptions;
}

export const xml: NodeType<XmlParameters> = {
  description: {
    name: 'n8n-nodes-base.xml',
    displayName: 'XML',
    description: 'Turns XML text into JSON, or an item into XML text.',
    version: [1],
    properties: [
      selector('mode', 'Mode', { xmlToJson: 'XML to JSON', jsonToxml: 'JSON to XML' }),
      requiredText('dataPropertyName', 'Field of the XML', 'data'),
      collection('options', 'Options', [
        text('attrkey', 'Key of Attributes', '$'),
        text('charkey', 'Key of Text', '_'),
        ...shownWhen({ '/mode': ['xmlToJson'] }, [
          flag('explicitArray', 'Always Make Arrays'),
          flag('explicitRoot', 'Keep the Root', true),
          flag('ignoreAttrs', 'Leave Out Attributes'),
          flag('mergeAttrs', 'Merge Attributes into the Element', true),
          flag('normalize', 'Collapse White Space'),
          flag('normalizeTags', 'Tags in Lower Case'),
          flag('trim', 'Trim Text'),
        ]),
        ...shownWhen({ '/mode': ['jsonToxml'] }, [
          flag('allowSurrogateChars', 'Allow Surrogate Characters'),
          flag('cdata', 'Use CDATA in Place of Escapes'),
          flag('headless', 'Leave Out the Declaration'),
          text('rootName', 'Name of the Root', 'root'),
        ]),
      ]),
    ],
  },
  run: (context) =>
    mapItems(context, async ({ json }, parameters) => ({
      json: await (parameters.mode === 'xmlToJson' ? toJson : toXml)(json, parameters),
    })),
};

async function toJson(json: JsonObject, { dataPropertyName: field, options }: XmlParameters): Promise<JsonObject> {
  const source = readField(json, field);
  if (typeof source !== 'string')
    throw new NodeError(`The field "${field}" must be XML text, but is ${describeValue(source)}`);
  const parsed = await parseXml(source, { mergeAttrs: true, explicitArray: false, ...options }).catch(
    (error: unknown) => {
      throw new NodeError(`The field "${field}" is not valid XML: ${messageOf(error).replaceAll('\n', ', ')}`);
    },
  );
  return isObject(parsed) ? parsed : parsed === null ? {} : { [field]: parsed };
}

async function toXml(json: JsonObject, { dataPropertyName, options }: XmlParameters): Promise<JsonObject> {
  const { Builder } = await xml2js();
  return { [dataPropertyName]: new Builder(options).buildObject(json) };
}
