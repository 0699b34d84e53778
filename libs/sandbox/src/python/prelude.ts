// Python that runs before each script. Data crosses as JSON text, so that the interpreter's memory limit covers it.
// A view of the node run, such as `_('Node')`, is the tuple `(__VIEW, handle)`, and `__ask` reads from it.

export const PRELUDE = `
from json import loads as __loads, dumps as __dumps
from datetime import datetime as __datetime, date as __date, timedelta as __timedelta, timezone as __timezone
__VIEW = '<view>'
__answers = {}
__static = {}
__input = _input = (__VIEW, 1)
__items = __item = None

def __is_view(value):
    return isinstance(value, tuple) and len(value) == 2 and value[0] == __VIEW

def __read(handle, name, args=None):
    question = __dumps([handle, name, args])
    if question not in __answers:
        answer = __loads(__ask(question))
        __answers[question] = (__VIEW, answer['handle']) if 'handle' in answer else answer.get('value')
    return __answers[question]

def __attribute(holder, name):
    if isinstance(holder, dict) and name in holder:
        return holder[name]
    if not __is_view(holder):
        return getattr(holder, name)
    return __item if holder == __input and name == 'item' else __read(holder[1], name)

def __method(holder, name, *args):
    if name == 'to_py':
        return holder
    if not __is_view(holder):
        raise AttributeError(f"{type(holder)} has no method '{name}'")
    if holder == __input and __items is not None and name in ('all', 'first', 'last'):
        return __items if name == 'all' else __items[0 if name == 'first' else -1] if __items else None
    return __read(holder[1], name, args)

def __clock(holder, name, tz=None):
    parts = __time()
    now = __datetime(*parts[:7], tzinfo=__timezone(__timedelta(minutes=parts[7])))
    if tz is not None or name == 'utcnow':
        zone = tz or __timezone.utc
        now = __datetime(1970, 1, 1, tzinfo=zone) + (now - __datetime(1970, 1, 1, tzinfo=zone))
    if holder == __date:
        return __date(now.year, now.month, now.day)
    zone = now.tzinfo if holder is None else tz
    return __datetime(now.year, now.month, now.day, now.hour, now.minute, now.second, now.microsecond, tzinfo=zone)

def _getWorkflowStaticData(kind):
    __static[kind] = __read(0, '$getWorkflowStaticData', [kind])
    return __static[kind]

def __plain(value):
    if isinstance(value, dict):
        return {key: __plain(each) for key, each in value.items()}
    if isinstance(value, (list, tuple, set)):
        return [__plain(each) for each in value]
    if isinstance(value, (__datetime, __date)):
        return value.isoformat()
    return None if isinstance(value, float) and value - value != 0 else value

def __finish(value):
    try:
        return __dumps([value, __static], allow_nan=False)
    except (TypeError, ValueError):
        return __dumps(__plain([value, __static]))
`;

const MODES = {
  all: '__items = _items = __loads(__given)\n__item = _item = __items[0] if __items else None',
  each: '__item = _item = __loads(__given)',
};

const OWN: Record<string, string> = {
  _json: "_json = _item['json'] if _item else None",
  _now: "_now = __clock(None, 'now')",
  _today: "_today = __clock(None, 'now').replace(hour=0, minute=0, second=0, microsecond=0)",
};

const FUNCTIONS = ['_', '_jmespath'];
const VALUES = '_itemIndex _runIndex _prevNode _workflow _execution _mode _nodeVersion _nodeId _vars _env'.split(' ');

/** All of JavaScript's variables that may be read. The thread is no isolate, so none of them may run code. */
export const OFFERED = new Set([...FUNCTIONS, ...VALUES, '_getWorkflowStaticData'].map((name) => `$${name.slice(1)}`));

/** Defines the variables among `names`. Each `_name` is what `$name` is in JavaScript. */
export function variablesFor(names: Set<string>, mode: keyof typeof MODES): string {
  const lines = [...names].flatMap((name) => {
    const read = `__read(0, '$${name.slice(1)}'`;
    if (FUNCTIONS.includes(name)) return `def ${name}(*args): return ${read}, args)`;
    if (VALUES.includes(name)) return `${name} = ${read})`;
    return Object.hasOwn(OWN, name) ? OWN[name]! : [];
  });
  return [MODES[mode], ...lines, ''].join('\n');
}
