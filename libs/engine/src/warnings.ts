import type { Remarks } from './entries.ts';

const MOST_WARNINGS = 20;
const LONGEST_WARNING = 500;

/** Adds a warning to a node run, once. */
export function warn(remarks: Remarks, text: string, parameter?: string): void {
  const warnings = (remarks.warnings ??= []);
  if (warnings.length >= MOST_WARNINGS) return;
  const message = text.slice(0, LONGEST_WARNING);
  if (!warnings.some((each) => each.message === message && each.parameter === parameter)) {
    warnings.push({ message, parameter });
  }
}
