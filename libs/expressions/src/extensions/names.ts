/** Every extension function. The names stand apart from the functions, most of which load only in the sandbox. */
export const EXTENSION_NAMES: ReadonlySet<string> = new Set(
  `abs append average base64Decode base64Encode beginningOf ceil chunk compact diffTo diffToNow difference endOfMonth
  extract extractDomain extractEmail extractUrl extractUrlPath first floor format hasField hash intersection isBetween
  isDomain isDst isEmail isEmpty isEven isInLast isInteger isNotEmpty isNumeric isOdd isUrl isWeekend
  keepFieldsContaining keys last length max merge mergeIntoObject min minus parseJson pluck plus quote randomItem
  removeDuplicates removeField removeFieldsContaining removeMarkdown removeTags renameKeys replaceSpecialChars reverse
  round smartJoin sum toBoolean toDate toDateTime toDecimalNumber toFloat toInt toJsonString toNumber toSentenceCase
  toSnakeCase toTitleCase toWholeNumber union unique urlDecode urlEncode values`.split(/\s+/),
);
