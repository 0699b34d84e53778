import { Controller, Get, Header, type Type } from '@nestjs/common';
import { ModulesContainer } from '@nestjs/core';
import { type Call, callsOf, openApiOf } from './openapi.ts';

/** These need no key, so each is made once, when it is first asked for. */
@Controller('api/v1')
export class ReferenceController {
  #yaml: Promise<string> | undefined;
  #page: Promise<string> | undefined;

  constructor(private readonly modules: ModulesContainer) {}

  @Get('openapi.yml')
  @Header('content-type', 'application/yaml; charset=utf-8')
  openApi(): Promise<string> {
    return (this.#yaml ??= import('yaml').then(({ stringify }) =>
      stringify(openApiOf(this.#calls()), { aliasDuplicateObjects: false }),
    ));
  }

  @Get('docs')
  @Header('content-type', 'text/html; charset=utf-8')
  docs(): Promise<string> {
    return (this.#page ??= import('./docs-page.ts').then(({ docsPage }) => docsPage(this.#calls())));
  }

  #calls(): Call[] {
    const controllers = [...this.modules.values()].flatMap((module) => [...module.controllers.values()]);
    return controllers.flatMap(({ metatype }) => callsOf(metatype as Type));
  }
}
