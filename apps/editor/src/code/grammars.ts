import { javascript } from '@codemirror/lang-javascript';
import { python } from '@codemirror/lang-python';

/** A chunk of their own, which is fetched when code is first shown. */
export const GRAMMARS = { javascript, json: javascript, python };
