import { type Condition, partsOf } from '../../../../languages/oracle-tree';
import type { Draft } from '../../grammar/parse-oracle';
import type { Question } from '../../grammar/scope';
import type { Keyword, Token } from '../../grammar/tokens';

const wordSet = (text: string) => new Set(text.split(' '));
const conditionals = wordSet('if iff when whenever unless once until otherwise');
const returning = wordSet('return returns returned result');
const demanding = wordSet('must should may can shall needs has required expected assumed preconditions');
const ruling = wordSet('must should');
const later = wordSet('now after afterwards afterward');
const several = wordSet('either any one each');
const oneArgument = /\bthe (given |specified )?(argument|value|input|parameter|object) (is|was)\b/i;
const allowsNull = /\bor (null|undefined)\b/;
const ofAnotherFunction =
  /\b(function|callable|callback|predicate|lambda|closure),? (that|which) (return|raise|throw)s\b/i;
/** The scope of these negations is easily mistaken, and Python's `range(1, 5)` is no open interval. */
const misleading = /\bnot both\b|\bnot (positive|negative) or (zero|0)\b|\brange\([^\])]*\)/i;
const measuring = /^(len|length|size|long|short|element|item|entr|value|character)/;
const measures: Keyword[] = ['.size', 'size-of', 'same-size'];

/** Under an exception's tag, some writers give the rule that was broken. It reads as it would in the description. */
export function asRule(question: Question): Question | undefined {
  const { sentence, words } = question;
  const says = (wanted: Set<string>) => words.some(({ plain }) => wanted.has(plain));
  if (sentence.part.slot !== 'throws' || !says(ruling) || says(conditionals)) return undefined;
  return { ...question, sentence: { ...sentence, part: { ...sentence.part, slot: 'description', name: undefined } } };
}

/** Whether a reading claims something for which its sentence has no words. The network weighs only those nearby. */
export function isVetoed({ sentence, words }: Question, { oracle, tokens }: Draft): boolean {
  const plain = words.map((word) => word.plain);
  const says = (wanted: Set<string>) => plain.some((word) => wanted.has(word));
  if (!oracle || /^(for (example|instance)|e\.g\.)/i.test(sentence.text)) return true;
  if (ofAnotherFunction.test(sentence.text) && oracle.kind !== 'pre') return true;
  if (misleading.test(sentence.text) || cutsFormula(plain, tokens)) return true;
  const isMeasured = tokens.some((token) => token.kind === 'keyword' && measures.includes(token.word));
  if (isMeasured && !plain.some((word, at) => measuring.test(word) && !(word === 'value' && plain[at - 1] === 'same')))
    return true;
  const isOfEither = tokens.some((token) => token.kind === 'group' && token.join === 'or');
  if (isOfEither && plain.includes('both')) return true;
  const groups = tokens.flatMap((token) => (token.kind === 'group' ? [token.terms] : []));
  if (plain.includes('both') && groups.some(({ length }) => length > 2)) return true;
  if (isOfEither && oneArgument.test(sentence.text) && !says(several)) return true;
  // The grammar has no brackets around conditions.
  if (plain.includes('&&') && /\([^()]*\|\|/.test(sentence.text)) return true;

  const isDescription = sentence.part.slot === 'description';
  if (oracle.kind === 'pre') {
    const testsNull = partsOf(oracle.condition).some((part) => part.node === 'is' && part.quality === 'null');
    return (isDescription && !says(demanding)) || (!testsNull && allowsNull.test(plain.join(' ')));
  }
  const other = words.findLast(({ text }) => /[a-z](Exception|Error)$/.test(text));
  if (oracle.kind === 'throws' && other && !oracle.exception.endsWith(other.text) && sentence.part.slot === 'throws')
    return true;
  if (oracle.kind === 'throws') return /\(optional\)/i.test(sentence.text);
  // In "the given list, or null if it is empty", the guard is about the null alone.
  if (oracle.guard && oracle.consequent.node === 'or') return true;
  // A guard speaks of the state before the call.
  if (oracle.guard) return says(later) && partsOf(oracle.guard).some(({ node }) => node === 'this');
  const { consequent } = oracle;
  if ((isDescription && !says(returning)) || (fixesResult(consequent) && says(conditionals))) return true;
  // "The store or an empty one" names two results, and the reading would allow just one.
  if (isOneValue(consequent) && /\bor (an?|the)\b/i.test(sentence.text)) return true;
  // "The graph of the series" and "the quantile value" do not say that an argument comes back.
  if (consequent.node !== 'compare' || consequent.right.node !== 'parameter') return false;
  const { name } = consequent.right;
  return plain.includes('of') || !words.some(({ text }) => text === name || text === 'argument');
}

/** Whether it has fewer of some operator than the sentence, and so only a piece of a formula. */
function cutsFormula(plain: string[], tokens: readonly Token[]): boolean {
  const read = tokens.flatMap((token) => (token.kind === 'keyword' ? token.word : []));
  const count = (all: string[], wanted: RegExp) => all.filter((each) => wanted.test(each)).length;
  const operators = count(read, /^[-+*/%]$/);
  return (
    (operators > 0 && operators < count(plain, /^[-+*/%]$/)) || count(read, /^(and|or)$/) < count(plain, /^(&&|\|\|)$/)
  );
}

const fixesResult = (claim: Condition): boolean =>
  claim.node === 'not' ? claim.operand.node === 'holds' : claim.node !== 'and';

const isOneValue = (claim: Condition): boolean =>
  claim.node === 'compare' ? claim.operator === '==' : claim.node === 'is' || claim.node === 'holds';
