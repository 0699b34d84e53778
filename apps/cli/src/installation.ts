import { join } from 'node:path';

/** Where the build puts things. */
export const MAIN = join(import.meta.dirname, 'main.js');
export const SANDBOX_DIRECTORY = join(import.meta.dirname, 'sandbox');
export const EXAMPLE_DIRECTORY = join(import.meta.dirname, 'example');
export const SQLITE_THREAD = join(import.meta.dirname, 'sqlite-thread.js');
export const NODE_KIT_DIRECTORY = join(import.meta.dirname, 'node-kit');
