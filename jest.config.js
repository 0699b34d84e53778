import { availableParallelism } from 'node:os';
import { jsc } from './scripts/swc-options.js';

const LONG = '**/*.long.spec.ts';

const project = (displayName, folders, testMatch) => ({
  displayName,
  roots: folders.map((folder) => `<rootDir>/${folder}`),
  testMatch,
  extensionsToTreatAsEsm: ['.ts'],
  transform: { '\\.ts$': ['@swc/jest', { jsc }] },
});

const onOneBuild = {
  globalSetup: '<rootDir>/test/harness/build.js',
  globalTeardown: '<rootDir>/test/harness/remove-build.js',
  setupFilesAfterEnv: ['<rootDir>/test/harness/suite.ts'],
};

export default {
  // Jest would leave a core free, though these suites spend much of their time waiting for services.
  maxWorkers: Math.min(availableParallelism(), 4),
  projects: [
    project('unit', ['apps', 'libs'], ['**/*.spec.ts', `!${LONG}`]),
    { ...project('system', ['test'], ['**/*.spec.ts', `!${LONG}`]), ...onOneBuild },
    { ...project('long', ['apps', 'libs', 'test'], [LONG]), ...onOneBuild },
  ],
};
