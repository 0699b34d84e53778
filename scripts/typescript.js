// With `node --import`, a script can load the libraries' source. Node itself only strips types, which is not enough for them.
import { readFileSync } from 'node:fs';
import { registerHooks } from 'node:module';
import { transformSync } from '@swc/core';
import { jsc } from './swc-options.js';

registerHooks({
  load(url, context, nextLoad) {
    if (!url.endsWith('.ts')) return nextLoad(url, context);
    const { code } = transformSync(readFileSync(new URL(url), 'utf8'), { jsc, sourceMaps: 'inline' });
    return { format: 'module', source: code, shortCircuit: true };
  },
});
