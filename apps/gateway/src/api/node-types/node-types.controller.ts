import { Catalog, claimsOfNode, urlPathOf } from '@millrace/catalog';
import { CONFIG, type Config } from '@millrace/config';
import { type NodeDescription, PreparedNode } from '@millrace/node-kit';
import { MAX_NODES, nodeSchema, onErrorOf } from '@millrace/workflow';
import { Body, Controller, Get, HttpCode, Inject, Param, Post } from '@nestjs/common';
import { z } from 'zod';
import { notFound } from '../api-error.ts';
import { anyObject } from '../reference/answers.ts';
import * as answers from '../reference/editing-answers.ts';
import { Operation } from '../reference/operation.ts';

const inspectBody = z.object({ nodes: z.array(nodeSchema).max(MAX_NODES) });

@Controller('api/v1/node-types')
export class NodeTypesController {
  constructor(
    @Inject(CONFIG) private readonly config: Config,
    private readonly catalog: Catalog,
  ) {}

  @Get()
  @Operation('List the types of node, without their parameters', answers.nodeTypes)
  list(): { data: object[] } {
    const data = Array.from(this.catalog.nodeTypes.values(), ({ description, trigger }) => {
      const { properties: _properties, version, ...summary } = description;
      return { ...summary, trigger: trigger !== undefined, version: Math.max(...version) };
    });
    return { data };
  }

  @Get(':name')
  @Operation("Read a node type's description, with its parameters", anyObject)
  get(@Param('name') name: string): NodeDescription {
    const type = this.catalog.nodeTypes.get(name);
    if (!type) throw notFound('node type', name);
    return type.description;
  }

  @Post('inspect')
  @HttpCode(200)
  @Operation("Tell what follows from nodes' parameters: outputs, URLs and problems. It changes nothing", answers.facts)
  inspect(@Body({ schema: inspectBody }) { nodes }: z.infer<typeof inspectBody>): { data: object[] } {
    return { data: nodes.map((node) => this.#factsOf(new PreparedNode(node, this.catalog.nodeTypes.get(node.type)))) };
  }

  #factsOf(prepared: PreparedNode): object {
    const { node, type, likelyTraits: traits, problems } = prepared;
    const {
      inputs = type?.trigger ? 0 : 1,
      outputs = 1,
      outputNames = [],
      effect = false,
      credentials = [],
      calls,
    } = traits;
    const names = Array.from({ length: outputs }, (_, output) => outputNames[output] ?? '');
    const urls = (type?.trigger?.on === 'webhook' ? claimsOfNode(prepared) : []).map((claim) => ({
      method: claim.split(' ')[0],
      production: this.config.publicUrl + urlPathOf(claim),
      test: this.config.publicUrl + urlPathOf(claim, '-test'),
    }));
    return {
      known: type !== undefined,
      trigger: type?.trigger?.on,
      inputs,
      outputs: onErrorOf(node) === 'continueErrorOutput' ? [...names, 'Error'] : names,
      effect,
      credentials,
      calls,
      problems,
      urls,
    };
  }
}
