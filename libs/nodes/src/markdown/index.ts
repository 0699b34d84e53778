import { fieldNames, type JsonObject, mapItems, type NodeType, onFirstUse, withField } from '@millrace/node-kit';
import { checkNesting } from '../html/page.ts';
import { type Routine, runSandboxed } from '../sandboxed/index.ts';
import { description, type HtmlOptions, type MarkdownParameters } from './description.ts';

const htmlToMarkdown = onFirstUse(() => import('node-html-markdown'));

/** Showdown's patterns take quadratic time or worse on some text. */
const TO_HTML: Routine = {
  library: 'showdown/dist/showdown.min.js',
  source: `((converters) => ({ markdown, options }) =>
    (converters[JSON.stringify(options)] ??= new library.Converter(options)).makeHtml(markdown))({})`,
};

export const markdown: NodeType<MarkdownParameters> = {
  description,
  async run(context) {
    const tasks: JsonObject[] = [];
    const { outputs, failures } = await mapItems(context, async ({ json }, parameters) => {
      if (parameters.mode === 'htmlToMarkdown') {
        return {
          json: withField(json, parameters.destinationKey, await toMarkdown(parameters.html, parameters.options)),
        };
      }
      tasks.push(parameters);
      return { json };
    });
    if (tasks.length === 0) return { outputs, failures };
    const htmlOf = await runSandboxed<string>(context, TO_HTML, tasks);
    const converted = outputs[0]!.map((item, at) => ({
      ...item,
      json: withField(item.json, tasks[at]!.destinationKey as string, htmlOf(at)),
    }));
    return { outputs: [converted], failures };
  },
};

async function toMarkdown(
  html: string,
  { ignore, blockElements, codeBlockStyle, ...options }: HtmlOptions,
): Promise<string> {
  await checkNesting(html);
  const { NodeHtmlMarkdown } = await htmlToMarkdown();
  return NodeHtmlMarkdown.translate(html, {
    ...options,
    codeBlockStyle: codeBlockStyle === 'indented' ? 'indented' : 'fenced',
    ignore: fieldNames(ignore),
    blockElements: fieldNames(blockElements),
  });
}
