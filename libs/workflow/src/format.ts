import { z } from 'zod';

// n8n's workflow JSON. Unknown keys are kept everywhere, so that an export comes back as it went in.

export const MAX_NODES = 5000;

export const nodeSchema = z.looseObject({
  id: z.string().optional(),
  name: z
    .string()
    .min(1)
    .refine((name) => name !== '__proto__', 'A node cannot be named __proto__'),
  type: z.string().min(1),
  typeVersion: z.number().default(1),
  position: z.tuple([z.number(), z.number()]),
  parameters: z.record(z.string(), z.unknown()).default({}),
  credentials: z.record(z.string(), z.looseObject({ id: z.string().nullish(), name: z.string().nullish() })).optional(),
  webhookId: z.string().optional(),
  disabled: z.boolean().optional(),
  alwaysOutputData: z.boolean().optional(),
  executeOnce: z.boolean().optional(),
  retryOnFail: z.boolean().optional(),
  maxTries: z.number().nullish(),
  waitBetweenTries: z.number().nullish(),
  /** `exponential` doubles the wait after each try, up to `maxWaitBetweenTries` ms, and honours `Retry-After`. */
  retryBackoff: z.enum(['fixed', 'exponential']).optional(),
  maxWaitBetweenTries: z.number().min(0).nullish(),
  continueOnFail: z.boolean().optional(),
  onError: z.enum(['stopWorkflow', 'continueRegularOutput', 'continueErrorOutput']).optional(),
});

const targetSchema = z.looseObject({ node: z.string(), type: z.string(), index: z.int().min(0).max(1000) });

/** Sender's name, then kind of connection (`main`, `ai_tool`, ...), then output number. */
const connectionsSchema = z.record(z.string(), z.record(z.string(), z.array(z.array(targetSchema).nullable())));

export const settingsSchema = z.looseObject({
  executionOrder: z.string().optional(),
  errorWorkflow: z.string().optional(),
  timezone: z.string().optional(),
  /** Seconds; zero or less means no limit. */
  executionTimeout: z.number().optional(),
  callerPolicy: z.enum(['any', 'none', 'workflowsFromAList', 'workflowsFromSameOwner']).optional(),
  /** Workflow ids, separated by commas. */
  callerIds: z.string().optional(),
  /** Executions that run at once, across the cluster. */
  concurrencyLimit: z.int().min(1).max(10_000).nullish(),
  /** An expression over a webhook's item. Executions with one value start in order, `concurrencyPerKey` at a time. */
  concurrencyKey: z.string().nullish(),
  concurrencyPerKey: z.int().min(1).max(1000).nullish(),
  /** Starts in each `ratePeriodSeconds`, which is 1 by default. */
  rateLimit: z.number().positive().nullish(),
  ratePeriodSeconds: z.number().positive().nullish(),
  /** Executions that may be queued or running before senders get 429. */
  backlogLimit: z.int().min(1).nullish(),
  /** Events are accepted, and none starts. */
  paused: z.boolean().nullish(),
});

export const definitionSchema = z
  .object({ nodes: z.array(nodeSchema).max(MAX_NODES), connections: connectionsSchema, settings: settingsSchema })
  .superRefine(({ nodes, connections }, context) => {
    const names = new Set<string>();
    for (const [index, { name }] of nodes.entries()) {
      const path = ['nodes', index, 'name'];
      if (names.has(name)) context.addIssue({ code: 'custom', path, message: `Two nodes are named "${name}"` });
      names.add(name);
    }
    for (const [sender, kinds] of Object.entries(connections)) {
      const targets = Object.values(kinds).flatMap((outputs) => outputs.flatMap((output) => output ?? []));
      const ends = targets.length > 0 ? [sender, ...targets.map(({ node }) => node)] : [];
      for (const name of new Set(ends.filter((end) => !names.has(end)))) {
        const message = `A connection names the node "${name}", which does not exist`;
        context.addIssue({ code: 'custom', path: ['connections', sender], message });
      }
    }
  });

export type WorkflowNode = z.infer<typeof nodeSchema>;
export type Connections = z.infer<typeof connectionsSchema>;
export type WorkflowSettings = z.infer<typeof settingsSchema>;
export type Definition = z.infer<typeof definitionSchema>;
export type OnError = NonNullable<WorkflowNode['onError']>;

export function onErrorOf(node: WorkflowNode): OnError {
  return node.onError ?? (node.continueOnFail ? 'continueRegularOutput' : 'stopWorkflow');
}
