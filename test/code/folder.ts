import { execFile } from 'node:child_process';
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { commandOf, type Instance, KEY } from '../harness/instance.ts';

export interface Ended {
  code: number;
  stdout: string;
  stderr: string;
}

/** A folder of files, in which `millrace` is run. */
export class Folder implements Disposable {
  readonly path = mkdtempSync(join(tmpdir(), 'millrace-code-'));

  /** Anything but text and bytes is written as JSON. */
  constructor(files: Record<string, unknown> = {}) {
    for (const [name, content] of Object.entries(files)) this.write(name, content);
  }

  write(name: string, content: unknown): void {
    mkdirSync(dirname(join(this.path, name)), { recursive: true });
    const isRaw = typeof content === 'string' || Buffer.isBuffer(content);
    writeFileSync(join(this.path, name), isRaw ? content : JSON.stringify(content, null, 2));
  }

  read(name: string): string {
    return readFileSync(join(this.path, name), 'utf8');
  }

  /** The text of each file in a folder. */
  contents(folder: string): Record<string, string> {
    return Object.fromEntries(
      readdirSync(join(this.path, folder)).map((name) => [name, this.read(join(folder, name))]),
    );
  }

  start(args: string[], server?: Instance, ended: (how: Ended) => void = () => {}) {
    const [program, ...rest] = [...commandOf(process.env.TEST_BUILD!), ...args];
    const env = {
      MILLRACE_EGRESS_ALLOW: '127.0.0.1',
      ...(server && { MILLRACE_URL: server.url, MILLRACE_API_KEY: KEY }),
    };
    return execFile(program!, rest, { cwd: this.path, env, maxBuffer: 2 ** 28 }, (error, stdout, stderr) =>
      ended({ code: error ? Number(error.code) : 0, stdout, stderr }),
    );
  }

  millrace(args: string[], server?: Instance, stdin = ''): Promise<Ended> {
    return new Promise((resolve) => this.start(args, server, resolve).stdin!.end(stdin));
  }

  async json(args: string[], server?: Instance) {
    return JSON.parse((await this.millrace([...args, '--json'], server)).stdout);
  }

  [Symbol.dispose](): void {
    rmSync(this.path, { recursive: true, force: true });
  }
}
