import type { BinaryFile } from '@millrace/workflow';

export interface FileDetails {
  fileName?: string;
  /** Default: by the name's extension, else `application/octet-stream`. */
  mimeType?: string;
}

/** The files of one execution. */
export interface Files {
  read(file: BinaryFile): Promise<Buffer>;
  write(content: Uint8Array, details: FileDetails): Promise<BinaryFile>;
}

/** The blobs of one execution. */
export interface Blobs {
  /** Gives the key. */
  put(content: Uint8Array): Promise<string>;
  get(key: string): Promise<Buffer>;
}
