import type { WorkflowNode } from '@millrace/workflow';
import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { createContext, use } from 'react';
import type { Surroundings } from '../code/completion.ts';
import { useSettled } from '../ui/use-settled.ts';

/** Neither, when the value is undefined. */
export interface Evaluated {
  value?: unknown;
  error?: string | { message: string };
}

export interface Evaluator extends Surroundings {
  /** Changes whenever an expression might give something else. */
  key: string;
  /** Takes a template, or a list of conditions. */
  evaluate: (expression: unknown) => Promise<Evaluated>;
}

/** What every control of a node's form may need. */
export interface NodeForm {
  node: WorkflowNode;
  readOnly: boolean;
  /** Absent where nothing is evaluated, as in a past execution. */
  evaluator?: Evaluator;
}

export const FormContext = createContext<NodeForm | undefined>(undefined);

export const useNodeForm = (): NodeForm => use(FormContext)!;

export function useEvaluated(expression: unknown): Evaluated | undefined {
  const { evaluator } = useNodeForm();
  const settled = useSettled(JSON.stringify(expression));
  return useQuery({
    queryKey: ['expression', evaluator?.key, settled],
    queryFn: () => evaluator!.evaluate(JSON.parse(settled)),
    enabled: evaluator !== undefined,
    placeholderData: keepPreviousData,
    refetchOnWindowFocus: false,
    gcTime: 0,
  }).data;
}

export const errorText = ({ error }: Evaluated): string | undefined =>
  typeof error === 'object' ? error.message : error;
