import type { DocumentedFunction } from '../../languages/contracts';
import type { Offer, Offers, ValuePlan } from '../../languages/value-plans';

/** By parameter: what a call that someone wrote gives it. Null for an argument that is no plain literal. */
export type WrittenCall = Map<string, ValuePlan | null>;

const mostCalls = 16;
const longestCall = 400;
const piece = /"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|[()[\]{},]|[^"'()[\]{},]+/y;
const escapes: Record<string, string> = { n: '\n', t: '\t', r: '\r' };

/** The calls of a function that comments, examples and tests spell out. People choose values that no search would find. */
export function writtenCalls({ name, role, owner, parameters }: DocumentedFunction, texts: string[]): WrittenCall[] {
  const callee = (role === 'constructor' ? owner?.name : name)?.replace(/\W/g, '\\$&');
  const calls = texts.flatMap((text) =>
    [...text.matchAll(new RegExp(`(?<![\\w$]|def |function )${callee}\\(`, 'g'))].flatMap(({ index, 0: opening }) => {
      const given = argumentsIn(text.slice(index + opening.length, index + longestCall));
      const named = given.map((each, at) => {
        const [, keyword, source = each] = /^(\w+)\s*=(?![=>])\s*(.*)$/s.exec(each) ?? [];
        return [keyword ?? parameters[at]?.name ?? '', planOf(source)] as const;
      });
      const fits = named.every(([each]) => parameters.some((parameter) => parameter.name === each));
      return fits && named.some(([, plan]) => plan) ? [new Map(named)] : [];
    }),
  );
  return [...new Map(calls.map((each) => [JSON.stringify([...each]), each])).values()].slice(0, mostCalls);
}

/** From just after the opening bracket. None if the list does not close. */
function argumentsIn(text: string): string[] {
  const given = [''];
  piece.lastIndex = 0;
  for (let depth = 0, found = piece.exec(text); found; found = piece.exec(text)) {
    const [each] = found;
    depth += Number(/^[([{]$/.test(each)) - Number(/^[)\]}]$/.test(each));
    if (depth < 0) return given.map((source) => source.trim()).filter(Boolean);
    if (each === ',' && depth === 0) given.push('');
    else given[given.length - 1] += each;
  }
  return [];
}

function planOf(source: string): ValuePlan | null {
  const text = /^u?(["'])((?:(?!\1)[^\\]|\\.)*)\1$/.exec(source)?.[2];
  if (text !== undefined)
    return { kind: 'str', value: text.replace(/\\([\\"'ntr])/g, (_, each: string) => escapes[each] ?? each) };
  if (/^(true|false)$/i.test(source)) return { kind: 'bool', value: /^t/i.test(source) };
  const value = Number(source.replace(/(?<=\d)(_(?=\d)|L$)/g, ''));
  if (!/^-?\d/.test(source) || !(Math.abs(value) <= Number.MAX_SAFE_INTEGER)) return null;
  return { kind: /[.e]/.test(source) ? 'float' : 'int', value };
}

/** What those calls give a parameter is offered to every parameter of its name. A Java slot has the type before it. */
export function withWrittenValues(offers: Offers, calls: WrittenCall[]): Offers {
  const richer = (slot: string, offer: Offer): Offer => {
    const values = calls
      .flatMap((call) => call.get(slot.split(' ').at(-1) ?? '') ?? [])
      .filter(({ kind }) => offer.candidates.some(({ value }) => value.kind === kind))
      .slice(0, mostCalls);
    const weight = Math.max(...offer.candidates.map((each) => each.weight)) / 2;
    return { ...offer, candidates: [...values.map((value) => ({ value, weight })), ...offer.candidates] };
  };
  return Object.fromEntries(Object.entries(offers).map(([slot, offer]) => [slot, richer(slot, offer)]));
}
