import type { Rule } from '../finding.ts';

const NETWORK_GLOBALS = ['fetch', 'XMLHttpRequest', 'WebSocket', 'EventSource', 'axios', '$http', '$httpRequest'];
const NETWORK_MODULES = new Set(
  'axios node-fetch got request superagent undici http https net tls dgram requests urllib httpx aiohttp socket'.split(
    ' ',
  ),
);
const OFFERED_MODULES = new Set(['crypto', 'buffer', 'luxon']);
const PYTHON_MODULES = new Set(['json', 're', 'math', 'datetime', 'typing', 'sys', 'os', 'pathlib', 'asyncio']);
const SHOWN_CHARACTERS = 60;
const USE_A_REQUEST = 'Make the call in an HTTP Request node, or with this.helpers.httpRequest().';

const bare = (module: string): string => module.replace(/^node:/, '');

export const syntaxError: Rule = {
  id: 'syntax-error',
  severity: 'error',
  summary: 'Code or an expression that does not parse',
  *check({ scripts }) {
    for (const { parameter, language, source, facts } of scripts) {
      if (facts.problem === undefined) continue;
      if (language === 'expression') {
        const shown = source.length > SHOWN_CHARACTERS ? `${source.slice(0, SHOWN_CHARACTERS)}…` : source;
        const mend = 'Correct it. The first }} ends an expression, so write nested braces as } }.';
        yield { parameter, message: `The expression {{${shown}}} does not parse: ${facts.problem}`, mend };
      } else {
        const mend = facts.problem.startsWith('Unterminated string')
          ? 'A string cannot hold a line break: write \\n, or use backticks.'
          : 'Correct the code at that place.';
        yield { parameter, message: `The code does not parse: ${facts.problem}`, mend };
      }
    }
  },
};

export const codeNetwork: Rule = {
  id: 'code-network',
  severity: 'error',
  summary: 'Code that uses the network, which the sandbox lacks',
  *check({ scripts }) {
    for (const { parameter, facts } of scripts) {
      const used = [
        ...NETWORK_GLOBALS.filter((name) => facts.globals.has(name)),
        ...facts.modules.filter((name) => NETWORK_MODULES.has(bare(name))),
      ];
      for (const name of used)
        yield { parameter, message: `The code uses ${name}, and has no network`, mend: USE_A_REQUEST };
    }
  },
};

export const missingModule: Rule = {
  id: 'missing-module',
  severity: 'error',
  summary: 'Code that loads a module that is not there',
  *check({ scripts }, { codeModules }) {
    for (const { parameter, language, facts } of scripts) {
      for (const name of facts.modules.map(bare)) {
        const isPython = language === 'python';
        if (NETWORK_MODULES.has(name) || (isPython ? PYTHON_MODULES.has(name) : codeModules.includes(name))) continue;
        const mend = isPython
          ? 'Python has json, re, math and datetime. Do the rest in a node, or in JavaScript.'
          : OFFERED_MODULES.has(name)
            ? `List it in MILLRACE_CODE_MODULES, here and on the server.${name === 'luxon' ? ' DateTime needs no require.' : ''}`
            : 'Do that work in a node. The sandbox can offer only crypto, buffer and luxon.';
        yield { parameter, message: `The code loads the module "${name}", which is not there`, mend };
      }
    }
  },
};
