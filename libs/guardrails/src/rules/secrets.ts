import type { WorkflowNode } from '@millrace/workflow';
import type { Report, Rule } from '../finding.ts';
import { type Text, textsIn } from '../suspect.ts';

/** Keys that services mark with a prefix. Every repeat is bounded, so that no text takes long. */
const MARKED = new RegExp(
  [
    /\b(?:sk-(?:proj-|ant-|or-)?|[sr]k_(?:live|test)_|whsec_|gh[pousr]_|github_pat_|glpat-|shpat_|hf_|ntn_)[\w-]{20,200}/,
    /\bxox[abprs]-\d[\w-]{10,200}|\bAKIA[A-Z\d]{16}\b|\bAIza[\w-]{35}|\bSG\.[\w-]{16,40}\.[\w-]{16,60}/,
    /(?<!\d)\d{8,10}:AA[\w-]{30,40}|\beyJ[\w-]{10,500}\.eyJ[\w-]{10,4000}\.[\w-]{20,1000}/,
    /hooks\.slack\.com\/services\/T\w{1,20}\/B\w{1,20}\/\w{20,40}|discord(?:app)?\.com\/api\/webhooks\/\d{1,30}\/[\w-]{40,100}/,
    /[?&](?:key|appid|app_key)=[\da-f]{32}\b/,
    /-----BEGIN [A-Z ]{0,20}PRIVATE KEY-----(?:\s|\\n){1,9}[\w+/]{40}/,
  ]
    .map(({ source }) => source)
    .join('|'),
  'g',
);
const SECRET_NAME =
  /(?:^(?:proxy-)?authorization|(?:api|access|secret|private|subscription|auth)[-_ ]?key|secret|password|passwd|(?:^|api|access|auth|bearer|bot|refresh|private|secret)[-_ ]?token)$/i;
/** `name: "value"`, `name = 'value'` and `?name=value`, within a longer text. */
const ASSIGNED =
  /(?<![\w-])([\w-]{3,40})["']?\s{0,3}[:=]\s{0,3}(["'`])([^"'`\n]{6,500})\2|[?&]([\w-]{3,40})=([^&\s"'`]{6,500})/g;
const URL_PASSWORD = /:\/\/[^\s:/@]{1,100}:([^\s/@]{3,200})@/g;
const PLACEHOLDER =
  /\{\{|\$[{(a-z]|[<>[\]{}]|\.\.\.|\*{3}|x{4}|your|example|placeholder|change.?me|replace|insert|redacted|dummy|todo|_here|-here|^[A-Z]+(?:_[A-Z]+)+$/i;
/** Such as the CSS class `sk-folding-cube-2`. */
const SLUG = /^sk(?:-[a-z\d]{1,12})+$/;
const PLAIN_WORDS = /^[A-Za-z]+(?:[ _.-][A-Za-z]+)*$/;

function looksReal(name: string, given: string): boolean {
  const value = given.replace(/^=/, '').replace(/^(?:Bearer|Basic|Token|Bot|Key)(?: |$)/i, '');
  if (PLACEHOLDER.test(value) || /\s|^https?:/.test(value)) return false;
  if (/passw/i.test(name)) return value.length >= 6 && !/^(?:password|string|hidden|required)$/i.test(value);
  return value.length >= 10 && !PLAIN_WORDS.test(value) && !/^0x[\da-f]{40}$/i.test(value);
}

/** What a value is called: by its key, or by the name beside it in a list of pairs. */
function nameOf({ key, holder }: Text): string {
  return /^(?:value|stringValue)$/.test(key) && typeof holder.name === 'string' ? holder.name : key;
}

function kindOfSecret(each: Text): string | undefined {
  const { text } = each;
  const name = nameOf(each);
  if (SECRET_NAME.test(name) && looksReal(name, text)) return `a value for "${name}"`;
  if (text.length < 16) return undefined;
  if (text.match(MARKED)?.some((found) => /\d/.test(found) && !PLACEHOLDER.test(found) && !SLUG.test(found)))
    return 'an API key or a token';
  for (const [, password] of text.matchAll(URL_PASSWORD))
    if (looksReal('password', password!)) return 'a password in a URL';
  for (const [, quotedName, , quoted, queryName, query] of text.matchAll(ASSIGNED)) {
    const found = (quotedName ?? queryName)!;
    if (SECRET_NAME.test(found) && looksReal(found, (quoted ?? query)!)) return `a value for "${found}"`;
  }
  return undefined;
}

/** It goes by all that is saved, hidden parameters too. No report shows the secret. */
function secretsIn({ parameters }: WorkflowNode): Report[] {
  return textsIn(parameters).flatMap((each) => {
    const kind = kindOfSecret(each);
    if (!kind) return [];
    return {
      parameter: each.parameter,
      message: `"${each.parameter}" holds ${kind}, which every export and every reader of the workflow gets`,
      mend: 'Move it into a credential, and replace the secret, since it has been exposed.',
    };
  });
}

export const secretInParameter: Rule = {
  id: 'secret-in-parameter',
  severity: 'error',
  summary: 'A secret typed into a parameter',
  seesDisabled: true,
  check: ({ node }) => secretsIn(node),
};
