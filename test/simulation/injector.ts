import type { Strategy } from '@millrace/messaging';
import type { Provider, Type } from '@nestjs/common';

const metadata = <T>(key: string, target: object): T[] => (Reflect.getMetadata(key, target) as T[] | undefined) ?? [];

function providersOf(module: Type): Provider[] {
  return [
    ...metadata<Provider>('controllers', module),
    ...metadata<Provider>('providers', module),
    ...metadata<Type>('imports', module).flatMap(providersOf),
  ];
}

const tokenOf = (provider: Provider): unknown => ('provide' in provider ? provider.provide : provider);

/** Wires a service from its Nest module's own declarations. Nest takes longer to start than a whole run may. */
export class Injector {
  readonly #providers: Provider[];

  /** `instances` has what the process is given, and takes the place of the module's own. */
  constructor(
    module: Type,
    private readonly instances: Map<unknown, unknown>,
  ) {
    this.#providers = providersOf(module);
  }

  /** By name, since a service exports only its module. */
  get<T>(className: string): T {
    return this.#resolve(this.#providers.find((each) => 'name' in each && each.name === className)) as T;
  }

  makeAll(): void {
    for (const provider of this.#providers) this.#resolve(tokenOf(provider));
  }

  start(strategy: Strategy): void {
    for (const [token, instance] of this.instances as Map<Type, Record<string, (...args: unknown[]) => never>>) {
      if (!this.#providers.includes(token)) continue;
      for (const { value } of Object.values(Object.getOwnPropertyDescriptors(token.prototype))) {
        const patterns = value ? metadata<string>('microservices:pattern', value) : [];
        for (const pattern of patterns) strategy.addHandler(pattern, value.bind(instance));
      }
      instance.onApplicationBootstrap?.();
    }
  }

  #resolve(token: unknown): unknown {
    if (!this.instances.has(token)) this.instances.set(token, this.#make(token));
    return this.instances.get(token);
  }

  #make(token: unknown): unknown {
    const provider = this.#providers.find((each) => tokenOf(each) === token);
    if (!provider) throw new Error(`The simulation gives its processes no ${(token as Type | undefined)?.name}`);
    if ('useFactory' in provider) return provider.useFactory(...provider.inject!.map((each) => this.#resolve(each)));
    const needs = [...metadata<unknown>('design:paramtypes', provider)];
    for (const { index, param } of metadata<{ index: number; param: unknown }>('self:paramtypes', provider))
      needs[index] = param;
    return new (provider as Type)(...needs.map((each) => this.#resolve(each)));
  }
}
