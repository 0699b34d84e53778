/** Everything is in one project, so a filter for any other finds nothing. */
export const PROJECT_ID = 'default';

export function isOtherProject(projectId: string | undefined): boolean {
  return projectId !== undefined && projectId !== PROJECT_ID;
}
