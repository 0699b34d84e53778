export { type Finding, type Severity } from './finding.ts';
export { lint, type LintOptions, RULES } from './lint.ts';
