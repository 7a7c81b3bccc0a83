import { type Condition, conditionsOf, type Oracle, partsOf, type Term } from '../../../languages/oracle-tree';
import type { Scope } from '../grammar/scope';
import { join, not } from '../grammar/typing';
import { type Sentence, sentencesOf } from './sentences';
import { wordsOf } from './words';

const ignoresCase = /\bcase[- ]insensitive|\b(ignor\w+|regardless of) (the )?case\b|\bcase is ignored/i;
const exempts =
  /\b(not (be )?(checked|raised?|thrown?)|no (error|exception) (is|will)|(instead of|rather than) (rais|throw))/i;
const addsCase = /\balso (returns?|counts?|(considered|treated|regarded)\b)|^otherwise\b(?!.*\b(false|true)\b)/i;
const offersValue = /\b(pass|use|specify|set|means|disables|indicates)\b/i;
const tolerance = /^(\w+_)?([ar]?tol|tolerance|eps|epsilon)$/i;

/**
 * What is left of a reading beside the rest of its comment, which a scorer does not see. These words only ever take a
 * claim away.
 */
export function qualified(oracle: Oracle, sentence: Sentence, scope: Scope): Oracle | undefined {
  const { target, parameters } = scope;
  const others = target.doc.flatMap(sentencesOf).filter(({ text }) => text !== sentence.text);
  const parts = conditionsOf(oracle).flatMap(partsOf);
  const unnamed = parameters
    .map(({ name }) => name)
    .filter((name) => !parts.some((part) => part.node === 'parameter' && part.name === name));

  if (oracle.kind === 'throws') {
    const switches = parameters.filter(({ name, type }) => type.kind === 'boolean' && unnamed.includes(name));
    if (wordsOf(sentence.text).some(({ text }) => switches.some(({ name }) => name === text))) return undefined;
    const isOfUnnamed = ({ text, part }: Sentence) =>
      unnamed.some((name) => part.name === name || wordsOf(text).some((word) => word.text === name));
    if (others.some((other) => exempts.test(other.text) && isOfUnnamed(other))) return undefined;
    // What is left out breaks no rule, and has no fields.
    const isUpset = parts.some((part) => part.node === 'not' || (part.node === 'member' && part.of.type.optional));
    const given = isUpset ? absencesIn(oracle.condition, scope).map(not) : [];
    return { ...oracle, condition: join('and', [...given, oracle.condition]) };
  }
  if (oracle.kind === 'pre') {
    const offers = others.filter(({ text, part }) => part === sentence.part && offersValue.test(text));
    if (offers.some((other) => namesExcluded(other, oracle.condition))) return undefined;
    return { kind: 'pre', condition: join('or', [...absencesIn(oracle.condition, scope), oracle.condition]) };
  }

  const ofResult = others.filter(({ part }) => part.slot === 'description' || part.slot === 'return');
  if (!oracle.guard) {
    const returns = ofResult.filter(({ text }) => /\breturn(s|ed)?\b/i.test(text));
    return returns.some((other) => namesExcluded(other, oracle.consequent)) ? undefined : oracle;
  }
  const guard = partsOf(oracle.guard);
  if (guard.some(comparesText) && ofResult.some(({ text }) => ignoresCase.test(text))) return undefined;
  if (guard.some(comparesReals) && unnamed.some((name) => tolerance.test(name))) return undefined;
  const isOneCase = ofResult.some(
    ({ text, part }) => addsCase.test(text) || (part === sentence.part && opensAlike(text, sentence.text)),
  );
  return isOneCase && oracle.consequent.node === 'holds' ? { ...oracle, alternative: undefined } : oracle;
}

/** Whether a sentence names a number below the claim's lower bound, as "-1 for no limit" does beside "positive". */
function namesExcluded({ text }: Sentence, claim: Condition): boolean {
  const numbers = wordsOf(text).flatMap(({ value }) => (typeof value === 'number' && value <= 0 ? value : []));
  return (claim.node === 'and' ? claim.operands : [claim]).some((part) => {
    if (part.node !== 'compare' || part.right.node !== 'literal' || !part.operator.startsWith('>')) return false;
    const bound = Number(part.right.value);
    return numbers.some((value) => value < bound || (value === bound && part.operator === '>'));
  });
}

/** A requirement on an optional parameter or field binds only when it is given, unless it speaks of that itself. */
function absencesIn(condition: Condition, { parameters, notation }: Scope): Condition[] {
  const parts = partsOf(condition);
  if (parts.some((part) => part.node === 'is' && /^(null|undefined)$/.test(part.quality))) return [];
  const named = parameters.filter(({ name }) => parts.some((part) => part.node === 'parameter' && part.name === name));
  const fields = parts.flatMap((part) => (part.node === 'member' && part.of.node === 'parameter' ? part : []));
  return [...named, ...new Map(fields.map((each) => [each.name, each])).values()]
    .filter(({ type }) => type.optional)
    .map((of) => {
      const isUndefined = notation.hasUndefined && !/\bnull\b/.test(of.type.text);
      return { node: 'is', quality: isUndefined ? 'undefined' : 'null', of };
    });
}

function comparesText(part: Condition | Term): boolean {
  const isText = ({ type }: Term) => ['string', 'character', 'unknown'].includes(type.kind);
  if (part.node === 'compare') return isText(part.left) && isText(part.right);
  return part.node === 'contains' ? isText(part.item) : part.node === 'member' && (part.arguments ?? []).some(isText);
}

const comparesReals = (part: Condition | Term): boolean =>
  part.node === 'compare' && ['real', 'unknown'].includes(part.left.type.kind);

/** As two sentences do that both begin "Returns true if". */
function opensAlike(one: string, other: string): boolean {
  const [a, b] = [one, other].map((text) => /^.*?\b(if|when)\b/i.exec(text)?.[0]);
  return a !== undefined && a === b;
}
