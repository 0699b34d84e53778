import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtemp, readFile, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Child, freePort } from '@millrace/servers';
import { Api } from '../lib/api.mjs';

export const ROOT = join(import.meta.dirname, '../..');
export const KEY = 'test-key';
export const EMBEDDED = ['start'];
export const CLUSTER = ['cluster', '--orchestrators', '2', '--workers', '2'];

/** Without `MILLRACE_`. An empty one is unset. */
export type Settings = Record<string, string | number>;

export interface Launch {
  /** Default: the build of this test run. */
  command?: string[];
  cwd?: string;
  environment?: NodeJS.ProcessEnv;
}

export const commandOf = (build: string): string[] => [process.execPath, join(build, 'main.js')];

/** One `millrace` command, with ports and a data folder of its own. It can be launched again on the same ones. */
export class Instance implements AsyncDisposable {
  readonly settings: Settings;
  readonly url: string;
  child!: Child;
  stdout = '';
  stderr = '';
  readonly #home: string;
  #closed!: Promise<unknown>;

  private constructor(home: string, settings: Settings) {
    this.#home = home;
    this.settings = settings;
    this.url = `http://127.0.0.1:${settings.PORT}`;
  }

  static async prepare(settings: Settings = {}): Promise<Instance> {
    const home = await mkdtemp(join(tmpdir(), 'millrace-test-'));
    const [PORT, METRICS_PORT] = await Promise.all([freePort(), freePort()]);
    const place = { PORT, METRICS_PORT, DATA_DIR: join(home, 'data') };
    return new Instance(home, { ...place, API_KEY: KEY, EGRESS_ALLOW: '127.0.0.1', ...settings });
  }

  get api(): Api {
    return new Api(this.url, this.settings.API_KEY);
  }

  file(...names: string[]): string {
    return join(String(this.settings.DATA_DIR), ...names);
  }

  /** Of a cluster's member, such as `worker-1`. */
  async pid(name: string): Promise<number> {
    return Number(await readFile(this.file('run', `${name}.pid`), 'utf8'));
  }

  async metrics(): Promise<string> {
    return (await fetch(`http://127.0.0.1:${this.settings.METRICS_PORT}/metrics`)).text();
  }

  /** Resolves when the command says that it is ready. */
  async start(args: string[], launch: Launch = {}): Promise<this> {
    this.#launch(args, launch);
    const ready = new Promise<void>((resolve) =>
      this.child.process.stdout!.on('data', () => this.stdout.includes(' is ready ') && resolve()),
    );
    const how = await Promise.race([ready, this.ended()]);
    if (how) throw new Error(`millrace ${args.join(' ')} ended with ${how}\n${this.stderr}`);
    return this;
  }

  /** For a command that ends by itself. Resolves to how it did. */
  run(args: string[], launch: Launch = {}): Promise<string> {
    this.#launch(args, launch);
    return this.ended();
  }

  /** Waits for every process that shares its output, too. */
  async ended(): Promise<string> {
    await this.#closed;
    return this.child.ended;
  }

  async stop(): Promise<string> {
    await this.child.stop();
    return this.ended();
  }

  async [Symbol.asyncDispose](): Promise<void> {
    if (this.child) await this.stop();
    await rm(this.#home, { recursive: true, force: true, maxRetries: 5 });
  }

  #launch(args: string[], { command = commandOf(process.env.TEST_BUILD!), cwd, environment = process.env }: Launch) {
    const env = Object.fromEntries([
      ...Object.entries(environment).filter(([name]) => !name.startsWith('MILLRACE_')),
      ...Object.entries(this.settings).map(([name, value]) => [`MILLRACE_${name}`, String(value)]),
    ]);
    const [program, ...rest] = [...command, ...args];
    const spawned = spawn(program!, rest, { env, cwd: cwd ?? this.#home, stdio: ['ignore', 'pipe', 'pipe'] });
    for (const stream of ['stdout', 'stderr'] as const) {
      this[stream] = '';
      spawned[stream].setEncoding('utf8').on('data', (text: string) => (this[stream] += text));
    }
    this.child = new Child(spawned);
    this.#closed = once(spawned, 'close');
  }
}

export async function startMillrace(args: string[], settings?: Settings, launch?: Launch): Promise<Instance> {
  await using guard = new AsyncDisposableStack();
  const instance = await guard.use(await Instance.prepare(settings)).start(args, launch);
  guard.move();
  return instance;
}
