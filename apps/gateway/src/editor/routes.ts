/** Each of these gets the editor's one page, which then draws what the path names. */
export const EDITOR_PAGES = [
  '/',
  '/workflow/:id',
  '/workflow/:id/executions',
  '/workflow/:id/executions/:executionId',
  '/executions',
  '/overview',
  '/credentials',
  '/variables',
  '/users',
  '/api-keys',
];

export const EDITOR_ASSETS = '/assets/:name';
