import { unescape } from 'node:querystring';
import {
  type FileDetails,
  fileNameOf,
  type Files,
  headerOf,
  type HttpHead,
  type MediaType,
  mediaTypeOf,
  type SaveFile,
} from '@millrace/node-kit';
import type { ResponseFormat } from './parameters.ts';

const FILE_TYPE = new RegExp(
  '^(?:image/|audio/|video/|font/|application/(?:octet-stream|pdf|msword|(?:x-)?g?zip|epub\\+zip|x-(?:bzip|tar|7z|rar)|' +
    'vnd\\.(?:rar|ms-|openxmlformats-|oasis\\.opendocument|amazon\\.ebook)))',
);

export function mediaOf({ headers }: HttpHead): MediaType {
  return mediaTypeOf(headerOf(headers, 'content-type'));
}

export function isFile(head: HttpHead, wanted: ResponseFormat = 'autodetect'): boolean {
  return wanted === 'file' || (wanted === 'autodetect' && FILE_TYPE.test(mediaOf(head).type));
}

export function detailsOf(url: string, head: HttpHead): FileDetails {
  const fileName = fileNameOf(headerOf(head.headers, 'content-disposition')) ?? lastSegmentOf(url);
  return { fileName, mimeType: mediaOf(head).type };
}

/** A file goes to the store as it arrives, unless it is JSON that pagination may want to read. */
export function saverOf(
  files: Files,
  url: string,
  head: HttpHead,
  wanted: ResponseFormat | undefined,
  isPaged: boolean,
): SaveFile | undefined {
  if (!isFile(head, wanted) || (isPaged && mediaOf(head).type.includes('json'))) return undefined;
  return (content) => files.write(content, detailsOf(url, head));
}

function lastSegmentOf(url: string): string | undefined {
  return unescape(new URL(url).pathname).split(/[/\\]/).at(-1);
}
