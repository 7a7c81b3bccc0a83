import type { Flow } from '../../uses/flow';
import { rolesFrom } from '../../uses/sequence-methods';
import type { Uses } from '../../uses/uses';
import type { PlainType, ValuePlan } from '../../value-plans';

export const nullPlan: ValuePlan = { kind: 'literal', text: 'null' };
export const sentSlot = 'the answer to yield';
export const environmentSlot = (name: string): string => `process.env.${name}`;

export function memberOf(uses: Uses, owner: Flow, name: string): Flow {
  const flow = uses.member(owner, name);
  return (
    owner.parts?.get(name) ?? (owner.path === 'process.env' ? { slots: [uses.slots.get(environmentSlot(name))] } : flow)
  );
}

const set = (names: string) => new Set(names.split(' '));

const ofText = set(
  'charAt charCodeAt codePointAt split trim trimStart trimEnd trimLeft trimRight toLowerCase toUpperCase ' +
    'toLocaleLowerCase toLocaleUpperCase startsWith endsWith padStart padEnd repeat replace replaceAll match ' +
    'matchAll search substring substr localeCompare normalize',
);
const ofSequences = set('indexOf lastIndexOf includes slice concat at');
const ofNumbers = set('toFixed toPrecision toExponential');

/** A list's methods whose first argument is called with each element. */
export const visitors = set(
  'map filter forEach some every find findIndex findLast findLastIndex flatMap reduce reduceRight sort toSorted',
);
const ofLists = set('push pop shift unshift splice flat reverse join fill toReversed toSpliced');
export const does = rolesFrom({
  counts: 'slice splice substring substr charAt charCodeAt at repeat toFixed padStart padEnd',
  cuts: 'slice substring substr',
  splits: 'split',
  concatenates: 'concat',
  searches: 'indexOf lastIndexOf includes',
  answers: 'includes',
  measures: 'charCodeAt codePointAt search localeCompare',
  prefix: 'startsWith',
  suffix: 'endsWith',
  letter: 'charAt charCodeAt codePointAt',
  tidies: 'trim trimStart trimEnd trimLeft trimRight toLowerCase toUpperCase normalize replace replaceAll',
  joins: 'join toFixed toPrecision toExponential',
  adds: 'push unshift',
  visits: [...visitors].join(' '),
  sorts: 'sort toSorted',
  reduces: 'reduce reduceRight',
  filters: 'filter some every find findIndex findLast findLastIndex',
  maps: 'map',
  keeps: 'slice filter sort reverse concat toSorted toReversed toSpliced splice values',
  picks: 'pop shift at find findLast',
});
export const ofAnything = set(
  'toString valueOf toLocaleString hasOwnProperty isPrototypeOf propertyIsEnumerable constructor',
);
export const ofPromises = set('then catch finally');

/** The plain types that have this method, the likeliest first. */
export function typesWith(method: string): PlainType[] | undefined {
  if (ofText.has(method)) return ['str'];
  if (ofSequences.has(method)) return ['list', 'str'];
  if (ofNumbers.has(method)) return ['float', 'int'];
  if (method === 'forEach') return ['list', 'set'];
  return visitors.has(method) || ofLists.has(method) ? ['list'] : undefined;
}

/** The standard class that has this method. */
export function classWith(method: string): string | undefined {
  if (/^(get|set)(UTC)?(Time|FullYear|Month|Date|Day|Hours|Minutes|Seconds|Milliseconds)$/.test(method)) return 'Date';
  if (/^to(ISO|UTC|Date|LocaleDate)String$|^getTimezoneOffset$/.test(method)) return 'Date';
  if (/^(read|write)(U?Int|Float|Double|Big)|^subarray$/.test(method)) return 'Buffer';
  return method === 'test' ? 'RegExp' : undefined;
}

/** The types that the arguments of a standard function must have. */
export function argumentTypes(callee: string): PlainType[] | undefined {
  if (/^Math\.|^String\.from|^(Array|BigInt)$/.test(callee)) return ['int', 'float'];
  if (/^path\.(posix\.)?(join|resolve|relative|normalize|parse|isAbsolute|\w+name)$/.test(callee)) return ['str'];
  if (/^((en|de)codeURI(Component)?|JSON\.parse|URL|RegExp|atob|btoa|require|Buffer\.byteLength)$/.test(callee))
    return ['str'];
  return undefined;
}

export const typesByName: Record<string, PlainType[]> = {
  string: ['str'],
  number: ['int', 'float'],
  boolean: ['bool'],
  undefined: ['none'],
  object: ['dict'],
  Array: ['list'],
  Set: ['set'],
  Object: ['dict'],
};
