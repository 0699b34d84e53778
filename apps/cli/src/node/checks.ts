import { credentialTypes } from '@millrace/credentials';
import type { NodeType } from '@millrace/node-kit';
import { z } from 'zod';
import { guarded } from './guarded.ts';

const TYPES = [
  'string',
  'number',
  'boolean',
  'dateTime',
  'json',
  'options',
  'multiOptions',
  'collection',
  'fixedCollection',
  'filter',
  'assignmentCollection',
  'resourceMapper',
  'resourceLocator',
];
const NEEDS: Record<string, string[]> = {
  poll: ['next', 'poll', 'sample'],
  stream: ['listen', 'sample'],
  watch: ['look'],
};

const name = z.string().min(1);
const method = z.custom((value) => typeof value === 'function', 'Expected a function');

const property: z.ZodType = z.lazy(() =>
  z
    .object({ name, displayName: z.string(), type: z.enum(TYPES), options: z.unknown().optional() })
    .superRefine(({ type, options }, context) => {
      const members = { collection: property, fixedCollection: z.object({ name, values: z.array(property) }) }[type];
      const entry = /options$/i.test(type) ? z.object({ name, value: z.union([z.string(), z.number()]) }) : members;
      for (const { path, message } of (entry && z.array(entry).safeParse(options).error?.issues) ?? []) {
        context.addIssue({ code: 'custom', path: ['options', ...path], message });
      }
    }),
);

const field = z.object({ displayName: name, default: z.union([z.string(), z.number(), z.boolean()]) });

const node = z
  .object({
    description: z.object({
      name,
      displayName: name,
      description: z.string(),
      version: z.array(z.number()).min(1),
      properties: z.array(property),
    }),
    credentials: z.array(z.object({ name, displayName: name, fields: z.record(name, field) })).optional(),
    traits: method.optional(),
    run: method.optional(),
    webhook: z.object({ route: method, preflight: method, receive: method }).optional(),
    trigger: z
      .looseObject({ on: z.enum(['webhook', ...Object.keys(NEEDS)]) })
      .refine(
        (trigger) => (NEEDS[trigger.on] ?? []).every((key) => typeof trigger[key] === 'function'),
        'A function of this kind of trigger is missing',
      )
      .optional(),
  })
  .refine(({ trigger, webhook }) => trigger?.on !== 'webhook' || webhook, 'A webhook trigger needs `webhook`');

/** Throws for what would make a service fail later, or would take another's place. */
export function checkedNodes(exported: unknown, packageName: string, others: NodeType[]): NodeType[] {
  const [issue] = z.array(node).min(1).safeParse(exported).error?.issues ?? [];
  if (issue)
    throw new Error(
      `its default export must be a list of nodes${issue.path.length > 0 ? `; at ${issue.path.join('.')}` : ''}: ${issue.message}`,
    );
  const nodes = exported as NodeType[];
  const names = new Set(others.map(({ description }) => description.name));
  const taken = new Set([
    ...credentialTypes.keys(),
    ...others.flatMap(({ credentials = [] }) => credentials.map((each) => each.name)),
  ]);
  for (const { description, credentials = [] } of nodes) {
    if (!description.name.startsWith(`${packageName}.`))
      throw new Error(`the name of the node "${description.name}" must begin with "${packageName}."`);
    if (names.has(description.name)) throw new Error(`there is another node named "${description.name}"`);
    names.add(description.name);
    const clash = credentials.find((each) => taken.has(each.name));
    if (clash) throw new Error(`there is another type of credential named "${clash.name}"`);
  }
  return nodes.map(guarded);
}
