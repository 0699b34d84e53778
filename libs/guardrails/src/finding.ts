import type { Subject } from './subject.ts';
import type { Suspect } from './suspect.ts';

/** An `error` cannot work as it is. A `warning` works, and most likely not as it was meant to. */
export type Severity = 'error' | 'warning';

export interface Finding {
  rule: string;
  severity: Severity;
  /** Null for a finding about a whole file. */
  node: string | null;
  /** What is wrong. */
  message: string;
  /** What to do about it. */
  mend: string;
  parameter?: string;
}

/** What a rule says of a node. The severity is the rule's, unless it gives a lower one. */
export type Report = Pick<Finding, 'message' | 'mend' | 'parameter'> & { severity?: 'warning' };

export interface Rule {
  id: string;
  severity: Severity;
  summary: string;
  /** By default a rule sees only enabled nodes. */
  seesDisabled?: true;
  check(suspect: Suspect, subject: Subject): Iterable<Report>;
}
