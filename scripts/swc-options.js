/** esbuild emits no decorator metadata, which Nest needs, so swc compiles TypeScript for the build and for Jest. */
export const jsc = {
  target: 'esnext',
  parser: { syntax: 'typescript', decorators: true },
  transform: { legacyDecorator: true, decoratorMetadata: true, verbatimModuleSyntax: true },
};
