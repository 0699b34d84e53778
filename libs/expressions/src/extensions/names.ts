const names = (text: string): string[] => text.split(/\s+/);

/** By what they are called on. The names stand apart from the functions, most of which load only in the sandbox. */
export const EXTENSIONS_ON = {
  any: names(`isEmpty isNotEmpty`),
  string: names(`base64Decode base64Encode extractDomain extractEmail extractUrl extractUrlPath hash isDomain isEmail
    isNumeric isUrl length parseJson quote removeMarkdown removeTags replaceSpecialChars toBoolean
    toDate toDateTime toDecimalNumber toFloat toInt toJsonString toNumber toSentenceCase toSnakeCase
    toTitleCase toWholeNumber urlDecode urlEncode`),
  number: names(`abs ceil floor format isEven isInteger isOdd round toBoolean toDateTime toFloat toInt`),
  boolean: names(`toBoolean toFloat toInt toNumber`),
  array: names(`append average chunk compact difference first intersection last max merge mergeIntoObject min pluck
    randomItem removeDuplicates renameKeys reverse smartJoin sum toJsonString union unique`),
  object: names(`compact hasField keepFieldsContaining keys removeField removeFieldsContaining toJsonString urlEncode
    values`),
  date: names(`beginningOf diffTo diffToNow endOfMonth extract format isBetween isDst isInLast isWeekend minus plus
    toDateTime toInt`),
};

export const EXTENSION_NAMES: ReadonlySet<string> = new Set(Object.values(EXTENSIONS_ON).flat());
