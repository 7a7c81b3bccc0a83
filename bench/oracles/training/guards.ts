import { splitOutside } from '../../../engine/languages/contract-outlines';

/** A condition under which a function's own code throws, written as Java whatever its language. */
export interface Guard {
  condition: string;
  /** Unknown where a helper does the throwing. */
  exception?: string;
  /** The variables that it reads. */
  names: string[];
}

/** Helpers that throw, by what their names say of their argument. */
const helpers: [RegExp, (argument: string) => string][] = [
  [/^(\w*No[nt]Null|Check\.defined)$/i, (value) => `${value} == null`],
  [/^(\w*(No[nt]Negative|PositiveOrZero)|ensurePositive)$/i, (value) => `${value} < 0`],
  [/^\w*(Positive|NotNegativeOrZero)$/i, (value) => `${value} <= 0`],
  [/^(checkArgument|checkState|isTrue)$/, (condition) => `!(${condition})`],
];
const reserved = /^(null|this|true|false|instanceof|\p{Lu}.*)$/u;

/** The guards that read nothing but these parameters, the instance and constants. */
export function guardsIn(code: string, parameters: string[], isPython: boolean): Guard[] {
  const found = isPython ? pythonGuards(code) : bracedGuards(code);
  return found
    .map(({ condition, exception }) => {
      const names = condition.replace(/"[^"]*"/g, '').match(/(?<![\w.])[a-z_]\w*/gi) ?? [];
      return { condition, exception, names: names.filter((name) => parameters.includes(name) || !reserved.test(name)) };
    })
    .filter(({ names }) => names.every((name) => parameters.includes(name)));
}

function bracedGuards(source: string): Omit<Guard, 'names'>[] {
  const code = source
    .slice(source.indexOf('{'))
    .replace(/\/\/.*/g, '')
    .replace(/\s+/g, ' ');
  return [...code.matchAll(/([\w.]+) ?\(/g)].flatMap(({ 0: opening, 1: callee = '', index }) => {
    const start = index + opening.length;
    const end = closingOf(code, start);
    const inside = code.slice(start, end);
    if (callee === 'if') {
      const thrown = /^\) ?\{? ?throw (?:new ([\w.]+))?/.exec(code.slice(end, end + 100));
      const condition = inside.replace(/([=!])==/g, '$1=').replaceAll("'", '"');
      return thrown ? [{ condition, exception: thrown[1] }] : [];
    }
    const [, conditionOf] = helpers.find(([name]) => name.test(callee.replace(/^(?!Check\.).*\./, ''))) ?? [];
    const argument = inside.split(/,(?![^(]*\))/).find((each) => !each.trim().startsWith('"'));
    return conditionOf && argument ? [{ condition: conditionOf(argument.trim()) }] : [];
  });
}

function closingOf(code: string, start: number): number {
  let at = start;
  for (let depth = 1; at < code.length; at++) {
    depth += Number(code[at] === '(') - Number(code[at] === ')');
    if (depth === 0) break;
  }
  return at;
}

function pythonGuards(code: string): Omit<Guard, 'names'>[] {
  return [...code.matchAll(/\b(?:el)?if (.+):\n\s*raise ([\w.]+)/g)].map(([, written = '', exception]) => {
    const condition = written
      .replace(/(\S+) ([<>]=?) (\S+) ([<>]=?) ([^\s)]+)/g, '($1 $2 $3 && $3 $4 $5)')
      .replace(/\bis not\b/g, '!=')
      .replace(/\bis\b/g, '==')
      .replace(/\bNone\b/g, 'null')
      .replace(/\bself\b/g, 'this')
      .replace(/\blen\(([\w.]+)\)/g, '$1.size()')
      .replace(/\bisinstance\((\w+), (\w+)\)/g, '($1 instanceof $2)')
      .replace(
        /(\w+) (not )?in [([]((?:"[^"]*",? ?)+)[)\]]/g,
        (_, name: string, not: string | undefined, list: string) => {
          const choices = splitOutside(list, ',').map((each) => `${name} == ${each}`);
          return `${not ? '!' : ''}(${choices.join(' || ')})`;
        },
      )
      .replace(/(\w+) (not )?in ([\w.]+)/g, (_, item, not, whole) => `${not ? '!' : ''}${whole}.contains(${item})`)
      .replace(/\bnot (.+?)(?= and | or |$)/g, '!($1)')
      .replace(/\band\b/g, '&&')
      .replace(/\bor\b/g, '||');
    return { condition, exception };
  });
}
