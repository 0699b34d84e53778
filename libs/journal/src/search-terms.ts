import { hash } from 'node:crypto';

// What a row holds so that executions can be found without opening their journals.

const LONGEST_CAUSE = 200;
const LABEL_LENGTH = 12;
/** Addresses, and words with digits. A number of up to three digits is more likely a status than an id. */
const PARTICULARS = /\S+@\S+|https?:\/\/\S+|(?<![\w-])(?!\d{1,3}(?![\w-]))(?=[\w-]*\d)[\w-]+/g;
const ITEM_NUMBER = /\b(item|row|line|position) \d+/gi;

/** A failure's message without what differs between events, so that failures of one kind can be grouped. */
export function causeOf(message: string): string {
  return message.slice(0, LONGEST_CAUSE).replace(PARTICULARS, '…').replace(ITEM_NUMBER, '$1 …');
}

/** Stands for one entry of custom data. */
export function labelOf(key: string, value: string): string {
  return hash('sha256', JSON.stringify([key, value]), 'base64url').slice(0, LABEL_LENGTH);
}

export function labelsOf(customData: Record<string, string> | undefined): string[] | undefined {
  return customData && Object.entries(customData).map(([key, value]) => labelOf(key, value));
}
