import type { DocumentedFunction } from '../../languages/contracts';
import type { Choice } from '../../languages/observations';
import type { Condition, Oracle, Term } from '../../languages/oracle-tree';
import { placesIn } from './condition-clues';

/** A requirement on a parameter that the docs state, and that no assertion captures. */
export interface UnreadRule {
  place: string;
  /** It names a bound or another parameter, so even an ordinary value may break it. */
  isNarrow: boolean;
  text: string;
}

const obliging = /\b(must|should|ha(s|ve) to|needs? to|assum\w+|expected to|required to)\b/i;
const limiting = /\b(non-?(negative|empty|zero)|positive|sorted|between|range|at (least|most))\b/i;
const asksForPlenty = /\b(positive|(non-?|not (be )?|never )(negative|empty|zero)|(greater|more) than (0|zero))\b/i;
const aboutNull = /\b(must|should) (not be|be non-?) ?`?(null|None|undefined)\b/gi;

/** These words only ever withhold a verdict, so they err on the side of finding a rule. */
export function unreadRules({ doc, parameters }: DocumentedFunction, oracles: Oracle[]): UnreadRule[] {
  const ruled = placesIn(
    oracles.flatMap((oracle) => (oracle.kind === 'post' ? [] : oracle.condition)).filter((each) => !isNullTest(each)),
  );
  const names = parameters.map(({ name }) => name);
  const wordsOf = (text: string) => text.split(/[^\p{L}\d_$]+/u);
  return names.flatMap((name) => {
    const own = doc.filter((part) => part.slot === 'param' && part.name === name).map(({ text }) => text);
    const described = doc
      .filter(({ slot }) => slot === 'description')
      .flatMap(({ text }) => text.split(/\.\s/))
      .filter((sentence) => obliging.test(sentence) && wordsOf(sentence).includes(name));
    const text = [...own, ...described]
      .filter((each) => obliging.test(each.replace(aboutNull, '')) || limiting.test(each))
      .join(' ');
    if (ruled.has(name) || text === '') return [];
    const isBound = (word: string) => Number(word) > 1 || (word !== name && word !== 'a' && names.includes(word));
    return [{ place: name, text, isNarrow: wordsOf(text).some(isBound) }];
  });
}

/**
 * Whether a value that went into making an object may break what the docs ask of a parameter of its name. Those
 * conditions are not evaluated, so all count as broken but the commonest, which ask for something positive or not empty.
 */
export function mayBreakRule({ key, slot, value, options }: Choice, rules: UnreadRule[]): boolean {
  const names = [key, slot].map((each) => /_*([\p{L}\d$][\p{L}\d_$]*)$/u.exec(each)?.[1]);
  const amount = 'length' in value ? value.length : 'value' in value ? value.value : undefined;
  const isPlenty = typeof amount === 'number' ? amount > 0 : amount !== '';
  const isKept = ({ text, isNarrow }: UnreadRule) => isPlenty && !isNarrow && asksForPlenty.test(text);
  return !options && rules.some((rule) => names.includes(rule.place) && !isKept(rule));
}

const isNullTest = (condition: Condition): boolean =>
  condition.node === 'not' ? isNullTest(condition.operand) : condition.node === 'is' && condition.quality === 'null';

/**
 * Whether a postcondition with no guard probably stands for one case of several: its sentence has a condition, or it
 * leaves the function a single result although the sentence does not say so.
 */
export function mayLackGuard(oracle: Oracle, sentence: string): boolean {
  if (oracle.kind !== 'post' || oracle.guard) return false;
  if (/(?<!even )\b(if|when|unless|otherwise|except|once)\b/i.test(sentence)) return true;
  return fixesResult(oracle.consequent) && !/\balways\b/i.test(sentence);
}

function fixesResult(condition: Condition): boolean {
  if (condition.node === 'compare')
    return condition.operator === '==' && /^(literal|constant)$/.test(condition.right.node);
  if (condition.node === 'is') return !/^(finite|distinct|lowercase|uppercase)$/.test(condition.quality);
  const tested = condition.node === 'not' ? condition.operand : condition;
  return (
    tested.node === 'holds' && (tested.term.node === 'result' || (tested === condition && isEmptiness(tested.term)))
  );
}

const isEmptiness = (term: Term) => term.node === 'member' && /empty/i.test(term.name);
