import { Html } from '@millrace/node-kit';

const SIZED = ['src', 'width', 'height', 'title'];

/** Gives a function that keeps an author's formatting, links and media, and drops whatever could act. */
export async function loadSanitiser(): Promise<(text: string) => Html> {
  const { default: sanitize } = await import('sanitize-html');
  const options = {
    allowedTags: [
      ...sanitize.defaults.allowedTags,
      'img',
      'video',
      'source',
      'iframe',
      'details',
      'summary',
      'del',
      'ins',
    ],
    allowedAttributes: {
      '*': ['class'],
      a: ['href', 'target', 'title'],
      img: [...SIZED, 'alt'],
      video: [...SIZED, 'controls', 'loop', 'muted', 'poster'],
      source: ['src', 'type'],
      iframe: [...SIZED, 'allowfullscreen', 'sandbox'],
      td: ['colspan', 'rowspan'],
      th: ['colspan', 'rowspan', 'scope'],
    },
    allowedSchemes: ['https', 'http', 'mailto', 'tel'],
    allowedSchemesByTag: { img: ['https', 'http', 'data'] },
    transformTags: { iframe: sanitize.simpleTransform('iframe', { sandbox: 'allow-scripts allow-popups' }) },
  };
  return (text) => new Html(sanitize(text, options));
}
