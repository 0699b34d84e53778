/**
 * What a node has seen in earlier executions. Each change is atomic, and names the node run that made it, so a step
 * that is delivered again gets the same answers.
 */
export interface History {
  /** Tells for each key whether this run is the first to add it. */
  add(keys: string[]): Promise<boolean[]>;
  size(): Promise<number>;
  /** How many of these keys this very run has added, before its step was delivered again or retried. */
  countOwn(keys: string[]): Promise<number>;
  /** Raises a mark to at least `value`, and gives where it stood before this run. */
  raise(mark: string, value: number): Promise<number | undefined>;
  clear(): Promise<void>;
}
