import { acceptCompletion, autocompletion, closeBrackets, type CompletionSource } from '@codemirror/autocomplete';
import { defaultKeymap, history, historyKeymap } from '@codemirror/commands';
import { bracketMatching, HighlightStyle, indentOnInput, syntaxHighlighting } from '@codemirror/language';
import { EditorState, type Extension } from '@codemirror/state';
import { Decoration, EditorView, keymap, lineNumbers, MatchDecorator, tooltips, ViewPlugin } from '@codemirror/view';
import { tags } from '@lezer/highlight';

export type Language = 'template' | 'javascript' | 'python' | 'json';

const COLOURS = HighlightStyle.define([
  { tag: [tags.keyword, tags.bool, tags.null], color: 'var(--violet)' },
  { tag: [tags.string, tags.regexp], color: 'var(--success)' },
  { tag: tags.number, color: 'var(--warning)' },
  { tag: [tags.function(tags.variableName), tags.function(tags.propertyName)], color: 'var(--blue)' },
  { tag: tags.comment, color: 'var(--muted)', fontStyle: 'italic' },
]);

const braces = new MatchDecorator({ regexp: /\{\{.*?\}\}/g, decoration: Decoration.mark({ class: 'cm-expression' }) });
const markExpressions = ViewPlugin.define(
  (view) => ({
    marks: braces.createDeco(view),
    update(update) {
      this.marks = braces.updateDeco(update, this.marks);
    },
  }),
  { decorations: ({ marks }) => marks },
);

const source = (): Extension => [
  syntaxHighlighting(COLOURS),
  lineNumbers(),
  EditorView.lineWrapping,
  bracketMatching(),
  indentOnInput(),
  closeBrackets(),
];

const LANGUAGES: Record<Language, () => Extension> = {
  template: () => [markExpressions, EditorView.lineWrapping],
  // A dragged field needs no braces in code.
  javascript: () => [source(), EditorView.clipboardInputFilter.of((text) => text.replace(/^\{\{ (\$.*) \}\}$/, '$1'))],
  python: source,
  json: () => [syntaxHighlighting(COLOURS), bracketMatching(), indentOnInput(), EditorView.lineWrapping],
};

/** Tab leaves the editor unless it takes a completion, so the keyboard is never trapped. Ctrl+Enter runs the workflow. */
export function extensionsFor(language: Language, completions: CompletionSource): Extension {
  const own = [{ autocomplete: completions }];
  return [
    LANGUAGES[language](),
    history(),
    autocompletion({ icons: false }),
    EditorState.languageData.of(() => own),
    tooltips({ position: 'fixed' }),
    keymap.of([
      { key: 'Tab', run: acceptCompletion },
      ...defaultKeymap.filter(({ key }) => key !== 'Mod-Enter'),
      ...historyKeymap,
    ]),
    EditorView.cspNonce.of(document.querySelector<HTMLScriptElement>('script[nonce]')?.nonce ?? ''),
  ];
}
