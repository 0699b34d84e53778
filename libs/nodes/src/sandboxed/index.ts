import { readFile } from 'node:fs/promises';
import { findPackageJSON } from 'node:module';
import { join } from 'node:path';
import { type Json, type JsonObject, type NodeContext, NodeError } from '@millrace/node-kit';

/** Work that data or a user's pattern can make endless, and that so runs under the sandbox's limits. */
export interface Routine {
  /** The source of a function from one input to one result. */
  source: string;
  /** A package's self-contained CommonJS file, whose exports the source knows as `library`. It stays loaded until `forgetLibrary()`. */
  library?: string;
}

const libraries = new Map<string, string>();

/** By the package's folder, since its `exports` need not list the file. */
function pathOf(file: string): string {
  const [name, ...path] = file.split('/');
  return join(findPackageJSON(name!, import.meta.url)!, '..', ...path);
}

async function libraryText(file: string): Promise<string> {
  if (!libraries.has(file)) libraries.set(file, await readFile(pathOf(file), 'utf8'));
  return libraries.get(file)!;
}

/** Calls the routine for all inputs in one go. The function gives one result, or throws what the routine threw for it. */
export async function runSandboxed<Result extends Json>(
  context: NodeContext<unknown>,
  { source, library }: Routine,
  inputs: JsonObject[],
): Promise<(position: number) => Result> {
  const program = `const library = (Reflect.library ??= ((module) => {
(function (module, exports, require) {${library ? await libraryText(library) : ''}
}).call(module.exports, module, module.exports, () => ({}));
return module.exports;
})({ exports: {} }));
const forgetLibrary = () => delete Reflect.library;
const routine = ${source};
return items.map(({ json }) => {
  try {
    return { json: { result: routine(json) } };
  } catch (error) {
    return { json: { problem: String(error?.message ?? error) } };
  }
});`;
  const items = inputs.map((json) => ({ json }));
  const { outputs, failures } = await context.runCode({
    source: program,
    mode: 'allItems',
    items,
    realm: library ?? 'routines',
  });
  if (failures?.[0]) throw failures[0].error;
  return (position) => {
    const { result, problem } = outputs[0]![position]!.json;
    if (typeof problem === 'string') throw new NodeError(problem);
    return result as Result;
  };
}
