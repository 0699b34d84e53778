/** Loads a library when it is first needed. A bare `import()` resolves its name again each time, which adds up over items. */
export function onFirstUse<Library>(load: () => Promise<Library>): () => Promise<Library> {
  let loading: Promise<Library> | undefined;
  return () => (loading ??= load());
}
