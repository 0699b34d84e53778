import type { IncomingRequest, Reply } from '../webhook.ts';
import { type Fragment, Html, markup } from './html.ts';
import { STYLE } from './style.ts';

/** Pages share the editor's origin, so no script may run in them. Their URLs may hold a signature. */
const HEADERS = {
  'content-type': 'text/html; charset=utf-8',
  'content-security-policy':
    "default-src 'none'; base-uri 'none'; style-src 'unsafe-inline' https:; font-src https: data:; " +
    "img-src 'self' https: data:; media-src https:; frame-src https:",
  'referrer-policy': 'strict-origin',
  'cache-control': 'no-store',
  'x-content-type-options': 'nosniff',
};

export interface Page {
  title: string;
  /** For the browser's tab. Default: the title. */
  name?: string;
  description?: Fragment;
  content?: Fragment;
  /** The author's own. */
  css?: string;
}

export function wantsPage({ headers }: IncomingRequest): boolean {
  return headers.accept?.includes('text/html') ?? false;
}

export function pageReply(status: number, page: Page, headers?: Reply['headers']): Reply {
  const { title, name, description, content, css = '' } = page;
  // Only a closing tag can end a style element, and CSS reads this escape as the same character.
  const style = new Html(STYLE + css.replaceAll('</', String.raw`\3c /`));
  const { text } = markup`<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${name || title}</title>
<style>${style}</style>
</head>
<body>
<main>
<h1>${title}</h1>
${description && markup`<div class="description">${description}</div>`}
${content}
</main>
</body>
</html>`;
  return { status, headers: { ...headers, ...HEADERS }, body: text };
}

export function submittedPage({ description, css }: Partial<Page> = {}): Reply {
  return pageReply(200, { title: 'Thank you', description: description || 'Your answers have been received.', css });
}
