import { NodeError } from '@millrace/node-kit';
import type { SearchObject } from 'imapflow';

const FLAGS = ['seen', 'answered', 'flagged', 'draft', 'deleted'];
const TEXTS = ['from', 'to', 'cc', 'bcc', 'subject', 'body', 'text', 'keyword'];
const DATES = ['since', 'before', 'on', 'sentSince', 'sentBefore', 'sentOn'];

function criterionOf(rule: unknown): SearchObject {
  const [word = '', first, second] = (Array.isArray(rule) ? rule : [rule]) as [string?, unknown?, unknown?];
  const name = String(word).toLowerCase();
  const date = DATES.find((each) => each.toLowerCase() === name);
  if (name.startsWith('!')) return { not: criterionOf([name.slice(1), first, second]) };
  if (['all', 'new', 'old', 'recent'].includes(name)) return { [name]: true };
  if (FLAGS.includes(name.replace(/^un/, ''))) return { [name.replace(/^un/, '')]: !name.startsWith('un') };
  if (name === 'or') return { or: [criterionOf(first), criterionOf(second)] };
  if (name === 'header') return { header: { [String(first)]: second as string } };
  if (typeof first === 'string' && TEXTS.includes(name)) return { [name]: first };
  if (date && !Number.isNaN(Date.parse(first as string))) return { [date]: new Date(first as string) };
  if ((name === 'larger' || name === 'smaller') && Number(first) >= 0) return { [name]: Number(first) };
  throw new NodeError(`The mail rule ${JSON.stringify(rule)} is not supported`);
}

/** From rules such as `["UNSEEN", ["SUBJECT", "invoice"]]`, all of which must hold. */
export function searchOf(rules = '["UNSEEN"]'): SearchObject {
  let list: unknown;
  try {
    list = JSON.parse(rules);
  } catch {
    list = undefined;
  }
  if (!Array.isArray(list)) throw new NodeError('The mail rules must be a JSON list, such as ["UNSEEN"]');
  // An object has room for one rule of a kind, so a second goes in as "not not".
  return list.map(criterionOf).reduce((all, one) => {
    const isTaken = Object.keys(one).some((key) => key in all);
    return isTaken ? { not: { or: [{ not: all }, { not: one }] } } : { ...all, ...one };
  }, {});
}
