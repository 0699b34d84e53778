import { dirname } from 'node:path';

const targetsOf = (root) => ({
  test: { command: `node scripts/run.js jest --passWithNoTests ${root}/` },
  lint: { command: `node scripts/run.js lint ${root}` },
});

/** Gives every app and library its targets, so that a new one declares none. */
export const createNodes = [
  '{apps,libs}/*/package.json',
  (files) => files.map((file) => [file, { projects: { [dirname(file)]: { targets: targetsOf(dirname(file)) } } }]),
];
