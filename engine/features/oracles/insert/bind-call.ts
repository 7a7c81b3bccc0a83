import type { CallInTest } from '../../../languages/contract-checks';
import type { Bindings, DocumentedFunction } from '../../../languages/contracts';
import type { Condition, Term } from '../../../languages/oracle-tree';

type Constant = boolean | number | string | null;

const words: Record<string, Constant> = { true: true, True: true, false: false, False: false, null: null, None: null };

/** The source of each parameter that can be read again after the call. Undefined if the arguments do not fit. */
export function bindCall(target: DocumentedFunction, call: CallInTest): Bindings | undefined {
  const positional = call.arguments.filter(({ keyword }) => keyword === undefined);
  const hasRest = target.parameters.some(({ passing }) => passing === 'rest');
  if (target.isAsync !== call.isAwaited || (positional.length > target.parameters.length && !hasRest)) return undefined;
  const { result = '', receiver } = call.bindings;
  const isOverwritten = (text: string) => text.split(/[^\w$.]+/).some((name) => `${name}.`.startsWith(`${result}.`));
  const parameters: Record<string, string> = {};
  for (const [at, { name, passing, defaultValue, type }] of target.parameters.entries()) {
    if (passing === 'rest' || passing === 'keyword-rest') continue;
    const given = call.arguments.find(({ keyword }) => keyword === name) ?? (passing ? undefined : positional[at]);
    if (!given && defaultValue === undefined && !type.optional) return undefined;
    const text = given ? given.text : constantOf(defaultValue) === undefined ? undefined : defaultValue;
    if (text !== undefined && !isOverwritten(text)) parameters[name] = text;
  }
  return { parameters, result, receiver: receiver && !isOverwritten(receiver) ? receiver : undefined };
}

/** The one overload that fits, if there is just one. */
export function chooseOverload(namesakes: DocumentedFunction[], call: CallInTest): DocumentedFunction | undefined {
  const fitting = namesakes.filter((each) => bindCall(each, call));
  const isExact = ({ parameters }: DocumentedFunction) =>
    call.arguments.every(({ typeName }, at) => typeName === undefined || typeName === parameters[at]?.type.name);
  const best = fitting.length > 1 ? fitting.filter(isExact) : fitting;
  return best.length === 1 ? best[0] : undefined;
}

/** What a guard comes to where the arguments that it reads are written out. */
export function settle(guard: Condition, bindings: Bindings): boolean | undefined {
  const constantIn = (term: Term): Constant | undefined => {
    if (term.node === 'literal') return term.value;
    return term.node === 'parameter' ? constantOf(bindings.parameters?.[term.name]) : undefined;
  };
  switch (guard.node) {
    case 'and':
    case 'or': {
      const truths = guard.operands.map((each) => settle(each, bindings));
      const deciding = guard.node === 'or';
      return truths.includes(deciding) ? deciding : truths.includes(undefined) ? undefined : !deciding;
    }
    case 'not': {
      const truth = settle(guard.operand, bindings);
      return truth === undefined ? undefined : !truth;
    }
    case 'holds': {
      const value = constantIn(guard.term);
      return typeof value === 'boolean' ? value : undefined;
    }
    case 'is': {
      const value = constantIn(guard.of);
      if (value === undefined) return undefined;
      if (guard.quality === 'null' || guard.quality === 'undefined') return value === null && guard.quality === 'null';
      return guard.quality === 'empty' && typeof value === 'string' ? value === '' : undefined;
    }
    case 'compare': {
      const [left, right] = [constantIn(guard.left), constantIn(guard.right)];
      if (typeof left !== 'number' || typeof right !== 'number') return undefined;
      if (guard.operator === '!=') return left !== right;
      return guard.operator.includes(left < right ? '<' : left > right ? '>' : '=');
    }
    default:
      return undefined;
  }
}

function constantOf(text = ''): Constant | undefined {
  if (Object.hasOwn(words, text)) return words[text];
  if (/^-?\d+(\.\d+)?$/.test(text)) return Number(text);
  return /^(["'])([^"'\\]*)\1$/.exec(text)?.[2];
}
