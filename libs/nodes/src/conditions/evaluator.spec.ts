import { describe, expect, jest, test } from '@jest/globals';
import { Evaluator } from './evaluator.ts';

const condition = (name, leftValue, rightValue) => {
  const [type, operation] = name.split('.');
  return { leftValue, rightValue, operator: { type, operation } };
};
const evaluator = (warn = () => {}) => new Evaluator({ timezone: 'Europe/Berlin', warn });
const holds = (name, left, right, options) =>
  evaluator().holds({ conditions: [condition(name, left, right)], options });

describe('operators', () => {
  test.each([
    ['string.equals', null, '', true],
    ['string.equals', 'a', 'A', false],
    ['string.notEndsWith', undefined, 'a', true],
    ['string.exists', '', undefined, true],
    ['string.empty', ' ', undefined, false],
    ['number.gte', null, 0, true],
    ['number.equals', null, 0, false],
    ['number.lte', undefined, 0, false],
    ['number.gt', '9007199254740993', '9007199254740992', true],
    ['boolean.false', null, undefined, true],
    ['boolean.equals', null, false, false],
    ['array.contains', ['1'], 1, false],
    ['array.lengthEquals', null, 0, true],
    ['object.empty', {}, undefined, true],
    ['dateTime.equals', '2024-01-01 01:00', '2024-01-01T00:00:00Z', true],
    ['dateTime.equals', 'January 1, 2024 01:00', '2024-01-01T00:00:00Z', true],
    ['dateTime.notEquals', null, '2024-01-01', false],
    ['legacy.equal', '1', 1, false],
    ['legacy.larger', '10', 9, true],
    ['legacy.contains', 123, 2, true],
    ['legacy.isEmpty', 0, undefined, false],
    ['legacy.after', '2024-01-01', 0, true],
  ])('%s of %j and %j is %s', (name, left, right, expected) => {
    expect(holds(name, left, right)).toBe(expected);
  });

  test('ignoring case reaches the elements of an array', () => {
    expect(holds('array.contains', [1, 'Ab'], 'aB', { caseSensitive: false })).toBe(true);
  });

  test('an unknown operator is false, with a warning', () => {
    const warn = jest.fn();
    expect(evaluator(warn).holds({ conditions: [condition('string.constructor', 'a', 'a')] })).toBe(false);
    expect(warn).toHaveBeenCalledWith(expect.stringContaining('constructor'));
  });
});

describe('types', () => {
  test.each([
    ['string.exists', 1],
    ['number.equals', '1'],
    ['object.exists', []],
    ['dateTime.exists', 'soon'],
  ])('strict %s fails on %j', (name, value) => {
    expect(() => holds(name, value, value)).toThrow('was given');
  });

  test.each([
    [1, 'boolean.true', 'false', true],
    [2, 'boolean.true', 'false', false],
    [2, 'boolean.true', 'no', true],
    [2, 'number.exists', '', true],
    [3, 'number.exists', '', false],
  ])('loose, in version %d, %s of %j is %s', (version, name, value, expected) => {
    expect(holds(name, value, undefined, { version, typeValidation: 'loose' })).toBe(expected);
  });

  test('loose types still fail on what does not convert', () => {
    expect(() => holds('number.gt', 'x', 1, { typeValidation: 'loose' })).toThrow('does not convert');
  });
});

test.each([
  ['and', false],
  ['or', true],
])('"%s" stops at the first condition that is %s', (combinator, first) => {
  const conditions = [condition('boolean.true', first), condition('number.gt', 'wrong type', 1)];
  expect(evaluator().holds({ conditions, combinator })).toBe(first);
  expect(evaluator().holds({ conditions: [], combinator })).toBe(!first);
});
