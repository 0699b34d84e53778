import type { CompletionContext } from '@codemirror/autocomplete';
import { Annotation, EditorState, StateEffect } from '@codemirror/state';
import { EditorView } from '@codemirror/view';
import { type ReactNode, useEffect, useEffectEvent, useLayoutEffect, useRef } from 'react';
import { complete, type Surroundings } from './completion.ts';
import { extensionsFor, type Language } from './extensions.ts';

const FROM_OUTSIDE = Annotation.define<true>();

interface Props {
  label: string;
  language: Language;
  value: string;
  onChange: (text: string) => void;
  around?: Surroundings;
  readOnly?: boolean;
  autoFocus?: boolean;
}

export function CodeEditor({
  label,
  language,
  value,
  onChange,
  around,
  readOnly = false,
  autoFocus,
}: Props): ReactNode {
  const parent = useRef<HTMLDivElement>(null);
  const view = useRef<EditorView>(null);
  const changed = useEffectEvent(onChange);
  const completions = useEffectEvent((context: CompletionContext) => (around ? complete(context, around) : null));
  const initial = useEffectEvent(() => ({ value, autoFocus }));

  useLayoutEffect(() => {
    const { value: doc, autoFocus: focuses } = initial();
    const editor = new EditorView({
      parent: parent.current!,
      doc,
      extensions: [
        extensionsFor(language, (context) => completions(context)),
        EditorState.readOnly.of(readOnly),
        EditorView.contentAttributes.of({ 'aria-label': label, tabindex: '0' }),
        EditorView.updateListener.of(({ docChanged, state, transactions }) => {
          if (docChanged && !transactions.some((each) => each.annotation(FROM_OUTSIDE))) changed(state.doc.toString());
        }),
      ],
    });
    view.current = editor;
    // Without its grammar, code only lacks its colours.
    if (language !== 'template') {
      import('./grammars.ts')
        .then(({ GRAMMARS }) => editor.dispatch({ effects: StateEffect.appendConfig.of(GRAMMARS[language]()) }))
        .catch(() => {});
    }
    if (focuses) {
      editor.dispatch({ selection: { anchor: editor.state.doc.length } });
      editor.focus();
    }
    return () => editor.destroy();
  }, [label, language, readOnly]);

  useEffect(() => {
    const { doc } = view.current!.state;
    if (doc.toString() === value) return;
    view.current!.dispatch({ changes: { from: 0, to: doc.length, insert: value }, annotations: FROM_OUTSIDE.of(true) });
  }, [value]);

  return <div ref={parent} className={`code ${language}`} />;
}
