// Both ways, a message goes through `v8.serialize`. A plain `postMessage` would copy the whole pool behind each Buffer.

export type Call = [port: string, method: string, args: unknown[]];

/** Answers come in the order of their calls. */
export type Answer = { value: unknown } | { error: string };

/** The first answer: each port's methods. */
export type Shape = Record<string, string[]>;
