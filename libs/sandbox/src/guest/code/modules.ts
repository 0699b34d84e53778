import { Buffer } from 'buffer';
import * as luxon from 'luxon';
import type { CodeModule } from '../../protocol.ts';
import { makeCrypto } from './crypto.ts';

const MODULES: Record<CodeModule, () => object> = {
  crypto: makeCrypto,
  buffer: () => ({ Buffer }),
  luxon: () => ({ ...luxon }),
};

/** `require` for one task. What it gives is made anew, so no task sees another's changes to it. */
export function requireOf(allowed: CodeModule[]): (name: unknown) => object {
  const loaded = new Map<CodeModule, object>();
  return (given) => {
    const bare = String(given).replace(/^node:/, '');
    const name = allowed.find((each) => each === bare);
    if (!name) {
      const why = Object.hasOwn(MODULES, bare)
        ? 'the operator has not listed it in MILLRACE_CODE_MODULES'
        : `the sandbox can offer only ${Object.keys(MODULES).join(', ')}`;
      throw new Error(`The module "${String(given)}" cannot be loaded: ${why}`);
    }
    if (!loaded.has(name)) loaded.set(name, MODULES[name]());
    return loaded.get(name)!;
  };
}
