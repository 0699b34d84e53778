import { z } from 'zod';

const port = z.coerce.number().int().min(1).max(65535);
const count = z.coerce.number().int().min(1);
const list = z.string().transform((text) =>
  text
    .split(',')
    .map((entry) => entry.trim())
    .filter(Boolean),
);

export function isTimeZone(timeZone: string): boolean {
  try {
    return Boolean(new Intl.DateTimeFormat('en', { timeZone }));
  } catch {
    return false;
  }
}

/** Every setting. `maxBodyMb` is read from `MILLRACE_MAX_BODY_MB`, and so on. */
export const settings = z.object({
  host: z.string().default('127.0.0.1').describe('The address to listen on.'),
  port: port.default(5678).describe('Webhooks and the API. An orchestrator or a worker serves only its health here.'),
  metricsPort: port.optional().describe('Serves `/metrics`. Off when unset.'),
  dataDir: z.string().default('.millrace').describe('Where `start` and `cluster` keep their data and keys.'),
  nodesDir: z.string().optional().describe('Where node packages are installed. Default: `nodes` in the data folder.'),
  publicUrl: z
    .url({ protocol: /^https?$/ })
    .transform((url) => url.replace(/\/+$/, ''))
    .optional()
    .describe('How senders reach the gateway, for resume URLs. Default: the host and port.'),
  trustedProxies: list.default([]).describe('Addresses and ranges whose `X-Forwarded-For` is believed.'),
  apiKey: z.string().optional().describe("The owner's key for `X-N8N-API-KEY`. Default: generated on first start."),
  encryptionKey: z.string().optional().describe('Encrypts credentials and signs resume URLs.'),
  otherEncryptionKeys: list.default([]).describe('Keys that only decrypt and verify, while the key is rotated.'),
  natsUrl: z
    .string()
    .regex(/^(nats|tls):\/\/\S+$/, 'expected nats://host:port')
    .optional()
    .describe('NATS servers with JetStream, separated by commas.'),
  natsReplicas: count.max(5).default(1).describe('Copies of the stream of steps. Use 3 on a NATS cluster.'),
  natsCa: z.string().optional().describe("The PEM certificate of the authority that NATS's is signed by."),
  natsCert: z.string().optional().describe('A PEM certificate to show to NATS.'),
  natsKey: z.string().optional().describe("That certificate's PEM key."),
  natsCreds: z.string().optional().describe('The text of a NATS `.creds` file. A password or token goes in the URL.'),
  mongoUrl: z
    .string()
    .regex(/^mongodb(\+srv)?:\/\/\S+$/, 'expected mongodb://host:port/database')
    .optional()
    .describe('MongoDB. The database is `millrace` unless the URL names one. TLS and the login go in the URL.'),
  s3Bucket: z.string().optional().describe('Keeps files and large outputs in S3, with the standard `AWS_*` login.'),
  s3Endpoint: z.url().optional().describe("The URL of an S3-compatible server. Default: Amazon's."),
  egressAllow: list.default([]).describe('Hosts and ranges that workflows may reach although they are private.'),
  fileFolders: list.default([]).describe('Folders that workflows may read, write and watch.'),
  timezone: z
    .string()
    .refine((name) => name === 'UTC' || isTimeZone(name), 'expected a time zone such as Europe/Berlin')
    .default('UTC')
    .describe('For workflows that name none.'),
  logLevel: z.enum(['debug', 'info', 'warn', 'error', 'silent']).default('info').describe('The least that is logged.'),
  oneNodePerStep: z
    .stringbool()
    .default(false)
    .describe('Commit after every node run. Slower; the results are the same.'),
  workflowConcurrency: count
    .max(10_000)
    .default(256)
    .describe('Executions of one workflow that run at once. The rest queue.'),
  retentionDays: z.coerce.number().positive().default(14).describe('How long a finished execution is kept.'),
  retentionFailedDays: z.coerce
    .number()
    .positive()
    .default(90)
    .describe('The same for a failure that no retry has mended.'),
  retentionCount: count.optional().describe('How many successful executions are kept. Default: no limit.'),
  retentionAuditDays: z.coerce.number().positive().default(365).describe('How long the audit log keeps an entry.'),
  workerSlots: count.default(1024).describe('Steps that one worker runs at once.'),
  maxOpenRequests: count
    .default(10_000)
    .describe('Webhook requests that one gateway reads or holds at once. More get 503.'),
  maxBodyMb: count.max(256).default(16).describe('The largest request body that is parsed, in MiB.'),
  maxFileMb: count.default(256).describe('The largest file that is uploaded or read from disk, in MiB.'),
  maxUploadMb: count.default(1024).describe('The largest multipart request with all its files, in MiB.'),
  maxResponseMb: count.max(1024).default(256).describe('The largest reply to an outbound call, in MiB.'),
  maxCallDepth: count.max(1000).default(200).describe('How deep sub-workflow calls may nest.'),
  maxDetachedJobs: count
    .default(100_000)
    .describe('Jobs that the detached jobs of one execution may start without waiting.'),
  maxNodeRuns: count.default(2_000_000).describe('Node runs in one execution. Ends an endless loop.'),
  maxItems: count.default(2_000_000).describe('Items that one node run may give.'),
  maxRunSeconds: count
    .default(86_400)
    .describe("The time that one execution's steps may take. Waits and queues do not count."),
  answerTimeoutSeconds: count
    .default(300)
    .describe('How long a request waits for its workflow to answer before it gets 504.'),
  sandboxMemoryMb: count.min(16).default(256).describe('Memory for user code, in MiB.'),
  expressionTimeoutSeconds: count.default(5).describe('The time limit of an expression.'),
  codeTimeoutSeconds: count.default(300).describe('The time limit of a Code node.'),
  codeModules: list
    .pipe(
      z.array(
        z.enum(['crypto', 'buffer', 'luxon'], {
          error: ({ input }) => `the sandbox cannot offer "${String(input)}", only crypto, buffer and luxon`,
        }),
      ),
    )
    .default([])
    .describe('What Code may `require`, of `crypto`, `buffer` and `luxon`.'),
});

export type Settings = z.infer<typeof settings>;

export function variableOf(name: string): string {
  return `MILLRACE_${name.replace(/[A-Z]/g, '_$&').toUpperCase()}`;
}
