export type TemplateStyle = 'text' | 'json';

export interface Template {
  /** The text, when there is no `{{ }}` in it. */
  readonly constant: string | undefined;
  readonly style: TemplateStyle;
  readonly parts: string[];
}

/** `source` has no leading `=`. A syntax error fails when the template is evaluated, not here. */
export function compileTemplate(source: string, style: TemplateStyle): Template {
  const parts = source.split(/\{\{(.*?)\}\}/s);
  return { constant: parts.length === 1 ? source : undefined, style, parts };
}
