import {
  anyValue,
  collection,
  flag,
  type JsonObject,
  type Property,
  rows,
  selector,
  shownWhen,
  text,
} from '@millrace/node-kit';

interface Keyboard {
  rows?: { row: { buttons?: { text: unknown; additionalFields: JsonObject }[] } }[];
}

export interface MarkupParameters {
  replyMarkup?: 'none' | 'inlineKeyboard' | 'replyKeyboard' | 'forceReply' | 'replyKeyboardRemove';
  inlineKeyboard?: Keyboard;
  replyKeyboard?: Keyboard;
  replyKeyboardOptions?: JsonObject;
  forceReply?: JsonObject;
  replyKeyboardRemove?: JsonObject;
}

const selective = flag('selective', 'Only for the users who are addressed');
const webApp = collection('web_app', 'Web app', [text('url', 'URL')]);

function keyboard(name: string, buttonFields: Property[]): Property {
  const button = [anyValue('text', 'Text'), collection('additionalFields', 'More', [...buttonFields, webApp])];
  return rows(name, 'Keyboard', 'rows', [rows('row', 'Row', 'buttons', button)]);
}

export const markupProperties: Property[] = [
  selector('replyMarkup', 'Reply markup', {
    none: 'None',
    inlineKeyboard: 'Buttons under the message',
    replyKeyboard: 'A keyboard',
    replyKeyboardRemove: 'Remove the keyboard',
    forceReply: 'Ask for a reply',
  }),
  ...shownWhen({ replyMarkup: ['inlineKeyboard'] }, [
    keyboard('inlineKeyboard', [
      anyValue('callback_data', 'Callback data'),
      text('url', 'URL'),
      text('switch_inline_query', 'Inline query in another chat'),
      text('switch_inline_query_current_chat', 'Inline query in this chat'),
      flag('pay', 'Pay'),
    ]),
  ]),
  ...shownWhen({ replyMarkup: ['replyKeyboard'] }, [
    keyboard('replyKeyboard', [
      flag('request_contact', 'Ask for the contact'),
      flag('request_location', 'Ask for the location'),
    ]),
    collection('replyKeyboardOptions', 'Keyboard options', [
      flag('resize_keyboard', 'Fit its size'),
      flag('one_time_keyboard', 'Hide after use'),
      selective,
    ]),
  ]),
  ...shownWhen({ replyMarkup: ['forceReply'] }, [
    collection('forceReply', 'Ask for a reply', [flag('force_reply', 'Ask'), selective]),
  ]),
  ...shownWhen({ replyMarkup: ['replyKeyboardRemove'] }, [
    collection('replyKeyboardRemove', 'Remove the keyboard', [flag('remove_keyboard', 'Remove'), selective]),
  ]),
];

function buttonsOf({ rows = [] }: Keyboard): object[][] {
  return rows.flatMap(({ row: { buttons } }) =>
    buttons ? [buttons.map(({ text, additionalFields }) => ({ text, ...additionalFields }))] : [],
  );
}

export function markupOf(parameters: MarkupParameters): object | undefined {
  const { inlineKeyboard, replyKeyboard, replyKeyboardOptions, forceReply, replyKeyboardRemove } = parameters;
  if (inlineKeyboard) return { inline_keyboard: buttonsOf(inlineKeyboard) };
  return replyKeyboard
    ? { keyboard: buttonsOf(replyKeyboard), ...replyKeyboardOptions }
    : (forceReply ?? replyKeyboardRemove);
}
