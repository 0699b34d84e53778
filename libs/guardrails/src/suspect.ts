import type { PreparedNode } from '@millrace/node-kit';
import { isObject, onErrorOf, type WorkflowNode } from '@millrace/workflow';
import { type Role, roleOf } from './roles.ts';
import type { Read } from './scripts/reads.ts';
import { type Script, scriptsOf } from './scripts/scripts.ts';

export interface Text {
  parameter: string;
  /** The last key of its path. */
  key: string;
  text: string;
  /** The object that holds it. */
  holder: Record<string, unknown>;
}

/** A node as the rules see it. Its type may be unknown, so nothing is assumed of its parameters. */
export class Suspect {
  readonly node: WorkflowNode;
  readonly name: string;
  /** The type without its package. */
  readonly kind: string;
  /** For a known type with defaults, and without the values that its form hides. */
  readonly parameters: Record<string, unknown>;
  readonly role: Role;
  readonly texts: Text[];
  readonly scripts: Script[];
  readonly reads: (Read & { parameter: string })[];
  /** Kept by `Subject.bodyOf`. */
  body: Set<string> | undefined;

  constructor(readonly prepared: PreparedNode) {
    this.node = prepared.node;
    this.name = this.node.name;
    this.kind = this.node.type.replace(/^n8n-nodes-base\./, '');
    const { parameters } = prepared;
    // A SQL node has its query in pieces, and the rules read it as it was typed.
    const isInPieces = isObject(parameters.query) && typeof this.node.parameters.query === 'string';
    this.parameters = isInPieces ? { ...parameters, query: this.node.parameters.query } : parameters;
    this.role = roleOf(this);
    this.texts = this.kind === 'stickyNote' ? [] : textsIn(this.parameters);
    this.scripts = this.node.disabled ? [] : scriptsOf(this);
    this.reads = this.scripts.flatMap(({ parameter, facts }) => facts.reads.map((read) => ({ ...read, parameter })));
  }

  get isLoop(): boolean {
    return this.kind === 'splitInBatches' && !this.node.disabled;
  }

  get loopOutput(): number {
    return this.node.typeVersion >= 3 ? 1 : 0;
  }

  get isCode(): boolean {
    return this.kind === 'code' || this.kind === 'function' || this.kind === 'functionItem';
  }

  /** Code that runs once, whatever the number of items. */
  get takesAllItems(): boolean {
    return this.kind === 'function' || (this.kind === 'code' && this.parameters.mode !== 'runOnceForEachItem');
  }

  get isEffect(): boolean {
    return ['message', 'write', 'list', 'lookup'].includes(this.role) || this.prepared.traits.effect === true;
  }

  get method(): unknown {
    return this.parameters.method ?? this.parameters.requestMethod;
  }

  /** The number of its error output, when it has one. */
  get errorOutput(): number | undefined {
    return onErrorOf(this.node) === 'continueErrorOutput' ? (this.prepared.traits.outputs ?? 1) : undefined;
  }

  /** The parameter at a path such as `options.response`. */
  at(path: string): unknown {
    return path.split('.').reduce<unknown>((value, key) => (isObject(value) ? value[key] : undefined), this.parameters);
  }
}

function collect(texts: Text[], value: unknown, parameter: string, key: string, holder: Text['holder']): void {
  if (typeof value === 'string') {
    if (value) texts.push({ parameter, key, text: value, holder });
  } else if (Array.isArray(value))
    value.forEach((each, at) => collect(texts, each, `${parameter}[${at}]`, key, holder));
  else if (isObject(value)) for (const name in value) collect(texts, value[name], `${parameter}.${name}`, name, value);
}

export function textsIn(parameters: Record<string, unknown>): Text[] {
  const texts: Text[] = [];
  for (const name in parameters) collect(texts, parameters[name], name, name, parameters);
  return texts;
}
