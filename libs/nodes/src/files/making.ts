import {
  type BinaryFile,
  extensionOf,
  type FileDetails,
  type Files,
  mimeTypeOf,
  NodeError,
  onFirstUse,
} from '@millrace/node-kit';

const fileType = onFirstUse(() => import('file-type'));

const DATA_URL = /^data:[^,]*;base64,/;

/** The bytes of base64 text, in either alphabet, or of a data URL. */
export function fromBase64(text: string, field: string): Buffer {
  const digits = text.replace(DATA_URL, '');
  const stray = /[^\w\s+/=-]/.exec(digits);
  if (stray) throw new NodeError(`The field "${field}" is not base64: it has "${stray[0]}" at position ${stray.index}`);
  return Buffer.from(digits, 'base64');
}

/** Takes the type from the details, else the name, else the content. Without a name, the file is `file.<extension>`. */
export async function writeSniffed(
  content: Buffer,
  { fileName, mimeType }: FileDetails,
  files: Files,
): Promise<BinaryFile> {
  const type = mimeType || mimeTypeOf(fileName) || (await (await fileType()).fileTypeFromBuffer(content))?.mime;
  const extension = type && extensionOf(type);
  const file = await files.write(content, {
    fileName: fileName || (extension ? `file.${extension}` : 'file'),
    mimeType: type ?? 'text/plain',
  });
  if (!type && !fileName?.includes('.')) delete file.fileExtension;
  return file;
}
