// One chunk holds the canvas and the code editor, which the lists do without.
export { ExecutionPage } from './executions/execution-page.tsx';
export { WorkflowPage } from './workbench/workflow-page.tsx';
