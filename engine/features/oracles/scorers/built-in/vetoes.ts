import { type Condition, partsOf } from '../../../../languages/oracle-tree';
import type { Draft } from '../../grammar/parse-oracle';
import type { Question } from '../../grammar/scope';
import type { Keyword } from '../../grammar/tokens';

const wordSet = (text: string) => new Set(text.split(' '));
const conditionals = wordSet('if iff when whenever unless once until otherwise');
const returning = wordSet('return returns returned result');
const demanding = wordSet('must should may can shall needs has required expected assumed preconditions');
const later = wordSet('now after afterwards afterward');
const allowsNull = /\bor (null|undefined)\b/;
const ofAnotherFunction =
  /\b(function|callable|callback|predicate|lambda|closure),? (that|which) (return|raise|throw)s\b/i;
/** The scope of these negations is easily mistaken, and Python's `range(1, 5)` is no open interval. */
const misleading = /\bnot both\b|\bnot (positive|negative) or (zero|0)\b|\brange\([^\])]*\)/i;
const measuring = /^(len|length|size|long|short|element|item|entr|value|character)/;
const measures: Keyword[] = ['.size', 'size-of', 'same-size'];

/** Whether a reading claims something for which its sentence has no words. The network weighs only those nearby. */
export function isVetoed({ sentence, words }: Question, { oracle, tokens }: Draft): boolean {
  const plain = words.map((word) => word.plain);
  const says = (wanted: Set<string>) => plain.some((word) => wanted.has(word));
  if (!oracle || /^(for (example|instance)|e\.g\.)/i.test(sentence.text)) return true;
  if (ofAnotherFunction.test(sentence.text) && oracle.kind !== 'pre') return true;
  if (misleading.test(sentence.text)) return true;
  const isMeasured = tokens.some((token) => token.kind === 'keyword' && measures.includes(token.word));
  if (isMeasured && !plain.some((word, at) => measuring.test(word) && !(word === 'value' && plain[at - 1] === 'same')))
    return true;
  const isOfEither = tokens.some((token) => token.kind === 'group' && token.join === 'or');
  if (isOfEither && plain.includes('both')) return true;

  const isDescription = sentence.part.slot === 'description';
  if (oracle.kind === 'pre') {
    const testsNull = partsOf(oracle.condition).some((part) => part.node === 'is' && part.quality === 'null');
    return (isDescription && !says(demanding)) || (!testsNull && allowsNull.test(plain.join(' ')));
  }
  if (oracle.kind === 'throws') return /\(optional\)/i.test(sentence.text);
  // A guard speaks of the state before the call.
  if (oracle.guard) return says(later) && partsOf(oracle.guard).some(({ node }) => node === 'this');
  const { consequent } = oracle;
  if ((isDescription && !says(returning)) || (fixesResult(consequent) && says(conditionals))) return true;
  // "The graph of the series" and "the quantile value" do not say that an argument comes back.
  if (consequent.node !== 'compare' || consequent.right.node !== 'parameter') return false;
  const { name } = consequent.right;
  return plain.includes('of') || !words.some(({ text }) => text === name || text === 'argument');
}

const fixesResult = (claim: Condition): boolean =>
  claim.node === 'not' ? claim.operand.node === 'holds' : claim.node !== 'and';
