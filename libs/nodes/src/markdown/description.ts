import {
  choice,
  collection,
  flag,
  type JsonObject,
  type NodeDescription,
  number,
  type Property,
  requiredText,
  selector,
  shownWhen,
  text,
} from '@millrace/node-kit';

export interface HtmlOptions {
  bulletMarker?: string;
  codeFence?: string;
  emDelimiter?: string;
  strongDelimiter?: string;
  codeBlockStyle?: 'fence' | 'indented';
  ignore?: string;
  blockElements?: string;
  keepDataImages?: boolean;
  useLinkReferenceDefinitions?: boolean;
  maxConsecutiveNewlines?: number;
}

export type MarkdownParameters = { destinationKey: string } & (
  | { mode: 'htmlToMarkdown'; html: string; options: HtmlOptions }
  | { mode: 'markdownToHtml'; markdown: string; options: JsonObject }
);

/** Showdown's switches, under its own names. */
const SWITCHES = {
  backslashEscapesHTMLTags: 'A Backslash Escapes a Tag',
  completeHTMLDocument: 'Write a Whole Document',
  customizedHeaderId: 'Heading Ids in Braces',
  disableForced4SpacesIndentedSublists: 'Sublists Need No Four Spaces',
  emoji: 'Emoji',
  encodeEmails: 'Encode Email Addresses',
  excludeTrailingPunctuationFromURLs: 'Links Leave Out Final Punctuation',
  ghCodeBlocks: 'Fenced Code Blocks',
  ghCompatibleHeaderId: 'Heading Ids as on GitHub',
  ghMentions: 'Mentions',
  literalMidWordAsterisks: 'Asterisks Inside Words Are Text',
  literalMidWordUnderscores: 'Underscores Inside Words Are Text',
  noHeaderId: 'No Heading Ids',
  openLinksInNewWindow: 'Open Links in a New Window',
  parseImgDimensions: 'Image Sizes',
  prefixHeaderId: 'Prefix Heading Ids',
  rawHeaderId: 'Raw Heading Ids',
  rawPrefixHeaderId: 'Raw Prefix of Heading Ids',
  requireSpaceBeforeHeadingText: 'A Heading Needs a Space',
  simpleLineBreaks: 'Keep Line Breaks',
  simplifiedAutoLink: 'Link Bare URLs',
  smartIndentationFix: 'Mend Indentation',
  splitAdjacentBlockquotes: 'Split Adjacent Quotes',
  strikethrough: 'Strikethrough',
  tables: 'Tables',
  tablesHeaderId: 'Ids on Table Headers',
  tasklists: 'Task Lists',
};

const toMarkdown: Property[] = [
  text('bulletMarker', 'Bullet', '*'),
  text('codeFence', 'Code Fence', '```'),
  text('emDelimiter', 'Emphasis', '_'),
  text('strongDelimiter', 'Strong Emphasis', '**'),
  choice('codeBlockStyle', 'Code Blocks', ['fence', 'indented']),
  text('ignore', 'Elements to Leave Out'),
  text('blockElements', 'Elements That Are Blocks'),
  flag('keepDataImages', 'Keep Images with Data URLs'),
  flag('useLinkReferenceDefinitions', 'Put URLs at the End'),
  number('maxConsecutiveNewlines', 'Most Line Breaks in a Row', 3),
];

const toHtml: Property[] = [
  ...Object.entries(SWITCHES).map(([name, label]) => flag(name, label)),
  text('ghMentionsLink', 'Link of a Mention', 'https://github.com/{u}'),
  number('headerLevelStart', 'Level of the Top Heading', 1),
];

export const description: NodeDescription = {
  name: 'n8n-nodes-base.markdown',
  displayName: 'Markdown',
  description: 'Turns HTML into Markdown, or Markdown into HTML.',
  version: [1],
  properties: [
    selector('mode', 'Mode', { htmlToMarkdown: 'HTML to Markdown', markdownToHtml: 'Markdown to HTML' }),
    requiredText('destinationKey', 'Output Field', 'data'),
    ...shownWhen({ mode: ['htmlToMarkdown'] }, [
      requiredText('html', 'HTML'),
      collection('options', 'Options', toMarkdown),
    ]),
    ...shownWhen({ mode: ['markdownToHtml'] }, [
      requiredText('markdown', 'Markdown'),
      collection('options', 'Options', toHtml),
    ]),
  ],
};
