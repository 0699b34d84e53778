import { compileTemplate, split } from '@millrace/expressions';
import { isObject, messageOf, NodeError } from '@millrace/workflow';
import type { FixedCollectionProperty, Property } from '../description.ts';
import { type Coerce, optionCoercion, scalarCoercion, toText, unchanged } from './coerce.ts';
import { listTree, objectTree, type Tree } from './tree.ts';
import { isExpression, type Level } from './visibility.ts';

type Style = 'text' | 'json';

/** Reads one node's parameters against its description, collecting its expressions and whatever must be refused. */
export class ParameterReader {
  /** Not yet compiled: most readers of a node never run it. */
  readonly templates: { source: string; style: Style; parameter: string }[] = [];
  readonly problems: string[] = [];

  read(level: Level, path = '', withDefaults = true): Tree {
    const declared = level.byName;
    this.#refuseUnknown(level.given, declared, path);
    const entries: [string, Tree][] = [];
    for (const name of declared.keys()) {
      const property = level.shown(name);
      const given = level.given[name];
      if (!property || (given === undefined && !withDefaults)) continue;
      const value = given === undefined || (given === null && !keepsNull(property)) ? property.default : given;
      const tree = this.#property(property, value, level, `${path}${name}`);
      if (property.required && tree.typed === '') this.problems.push(`The parameter "${path}${name}" is required`);
      entries.push([name, tree]);
    }
    return objectTree(entries);
  }

  #refuseUnknown(given: Record<string, unknown>, declared: Pick<Set<string>, 'has'>, path: string): void {
    for (const [name, value] of Object.entries(given)) {
      const saysNothing = isObject(value) && Object.keys(value).length === 0;
      if (!declared.has(name) && !saysNothing) this.problems.push(`The parameter "${path}${name}" is not supported`);
    }
  }

  #property(property: Property, value: unknown, level: Level, path: string): Tree {
    const before = this.templates.length;
    const tree = this.#byType(property, value, level, path);
    if (property.noDataExpression && this.templates.length > before) {
      this.problems.push(`The parameter "${path}" cannot be an expression`);
    }
    return tree;
  }

  #byType(property: Property, value: unknown, level: Level, path: string): Tree {
    switch (property.type) {
      case 'collection':
        return this.read(level.below(property.options, this.#object(value, path)), `${path}.`, false);
      case 'fixedCollection':
        return this.#groups(property, this.#object(value, path), level, path);
      case 'options':
      case 'multiOptions':
        return this.#leaf(value, path, optionCoercion(property, path));
      case 'resourceLocator':
        return this.#locator(value, path, property.modes);
      case 'json':
        return this.#structure(value, path, 'json');
      case 'filter':
      case 'assignmentCollection':
      case 'resourceMapper':
        return this.#structure(value, path, 'text');
      case 'string':
      case 'number':
      case 'boolean':
      case 'dateTime': {
        const coerce = scalarCoercion(property, path);
        const one = (entry: unknown): Tree => {
          if (!property.evaluation) return this.#leaf(entry, path, coerce);
          if (property.evaluation === 'embedded') return this.#embedded(entry, path);
          if (property.evaluation === 'pieces') return this.#pieces(entry, path);
          return property.evaluation === 'keepType' ? this.#structure(entry, path, 'text') : { typed: coerce(entry) };
        };
        return property.typeOptions?.multipleValues ? listTree([value].flat().map(one)) : one(value);
      }
    }
  }

  #groups(property: FixedCollectionProperty, given: Record<string, unknown>, level: Level, path: string): Tree {
    this.#refuseUnknown(given, new Set(property.options.map(({ name }) => name)), `${path}.`);
    const present = property.options.filter(({ name }) => given[name] !== undefined);
    return objectTree(
      present.map(({ name, values }) => {
        const row = (value: unknown, at: string): Tree =>
          this.read(level.below(values, this.#object(value, at)), `${at}.`);
        if (!property.typeOptions?.multipleValues) return [name, row(given[name], `${path}.${name}`)];
        return [name, listTree([given[name]].flat().map((value, index) => row(value, `${path}.${name}[${index}]`)))];
      }),
    );
  }

  #object(value: unknown, path: string): Record<string, unknown> {
    if (isObject(value)) return value;
    const isBlank = !value || (Array.isArray(value) && value.length === 0);
    if (!isBlank) this.problems.push(`The parameter "${path}" must be an object`);
    return {};
  }

  #structure(value: unknown, path: string, style: Style): Tree {
    if (Array.isArray(value)) return listTree(value.map((entry, i) => this.#structure(entry, `${path}[${i}]`, style)));
    if (!isObject(value)) return this.#leaf(value, path, unchanged, style);
    return objectTree(
      Object.entries(value).map(([key, entry]) => [key, this.#structure(entry, `${path}.${key}`, style)]),
    );
  }

  #embedded(value: unknown, path: string): Tree {
    if (typeof value !== 'string' || value.startsWith('=')) return this.#leaf(value, path, toText);
    const pieces = value.split(/(\{\{.*?\}\})/s);
    const { fill } = listTree(
      pieces.map((piece, i) => (i % 2 ? this.#leaf(`=${piece}`, path, String) : { typed: piece })),
    );
    return { typed: value, fill: fill && ((columns, row) => (fill(columns, row) as string[]).join('')) };
  }

  #pieces(value: unknown, path: string): Tree {
    const { texts, codes } = split(toText(value).replace(/^=/, ''));
    const values = listTree(codes.map((code) => this.#leaf(`={{${code}}}`, path, unchanged)));
    return objectTree([
      ['texts', { typed: texts }],
      ['values', values],
    ]);
  }

  #locator(given: unknown, path: string, modes: string[] | undefined): Tree {
    const value = this.#leaf(isObject(given) ? given.value : given, path, toText);
    if (!modes) return value;
    const mode = isObject(given) ? toText(given.mode) : modes[0]!;
    if (!modes.includes(mode)) this.problems.push(`The mode of "${path}" must be one of: ${modes.join(', ')}`);
    return objectTree([
      ['mode', { typed: mode }],
      ['value', value],
    ]);
  }

  #leaf(value: unknown, parameter: string, coerce: Coerce, style: Style = 'text'): Tree {
    const source = isExpression(value) ? value.slice(1) : undefined;
    if (source !== undefined && split(source).codes.length > 0) {
      const column = this.templates.push({ source, style, parameter }) - 1;
      return {
        typed: value,
        fill: (columns, row) => {
          const result = columns[column]![row];
          if (result instanceof NodeError) throw result;
          return coerce(result);
        },
      };
    }
    try {
      return { typed: coerce(source === undefined ? value : compileTemplate(source, style).constant) };
    } catch (error) {
      this.problems.push(messageOf(error));
      return { typed: value };
    }
  }
}

function keepsNull(property: Property): boolean {
  return property.type === 'json' || ('evaluation' in property && property.evaluation === 'keepType');
}
