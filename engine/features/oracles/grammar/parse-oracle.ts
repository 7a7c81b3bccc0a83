import type { Condition, Oracle } from '../../../languages/oracle-tree';
import { ConditionParser } from './parse-conditions';
import { mentionsResult } from './parse-terms';
import type { Question } from './scope';
import { illegal, must, type Place, ranOut, TokenStream } from './token-stream';
import type { Token } from './tokens';
import { join, mayChange, not } from './typing';

/** An oracle under construction. It is finished once it has an `oracle`. */
export interface Draft extends Place {
  tokens: readonly Token[];
  oracle?: Oracle;
}

/**
 * Undefined if no well-typed oracle starts with these tokens.
 *
 *     oracle  = ( guard "then" outcome | outcome [ guard ] ) [ "else" condition | "else-opposite" ] "end"
 *             | name "unchanged" "end"
 *     guard   = ( "if" | "unless" ) condition
 *     outcome = exception | condition
 *
 * Under a tag that names the exception, only `[ "unless" ] condition "end"` is left to say.
 */
export function draftOf(question: Question, tokens: readonly Token[]): Draft | undefined {
  const stream = new TokenStream(tokens);
  try {
    const oracle = parseOracle(question, stream);
    return stream.isSpent ? { ...stream.place, tokens, oracle } : undefined;
  } catch (error) {
    if (error === ranOut) return { ...stream.place, tokens };
    if (error === illegal) return undefined;
    throw error;
  }
}

function parseOracle({ scope, sentence }: Question, tokens: TokenStream): Oracle {
  const { slot, name } = sentence.part;
  const parser = new ConditionParser(scope, tokens);
  const condition = (part: Place['part']): Condition => {
    tokens.place.part = part;
    return parser.condition();
  };
  const guardAfter = (word: string | undefined) => (word === 'unless' ? not(condition('guard')) : condition('guard'));
  if (slot === 'throws') {
    tokens.place.part = 'guard';
    const when = guardAfter(tokens.take('unless'));
    must(tokens.take('end'));
    return { kind: 'throws', exception: must(name), condition: when };
  }
  const guardIfAny = () => {
    const word = tokens.take('if', 'unless');
    return word && guardAfter(word);
  };
  let guard = guardIfAny();
  if (guard) must(tokens.take('then'));
  tokens.place.part = 'claim';
  const first = tokens.peek();
  if (first.kind === 'exception') {
    tokens.next();
    guard ??= must(guardIfAny());
    must(tokens.take('end'));
    return { kind: 'throws', exception: first.name, condition: guard };
  }
  if (!guard && first.kind === 'term' && slot !== 'return' && mayChange(scope, first.term)) {
    tokens.place.owners = [first.term];
    tokens.place.subject = first.term;
    tokens.place.part = 'requirement';
    if (tokens.sees(['unchanged'], 1)) {
      for (let taken = 0; taken < 2; taken++) tokens.next();
      must(tokens.take('end'));
      return { kind: 'post', consequent: { node: 'unchanged', of: first.term } };
    }
  }
  const subject = slot !== 'param' && tokens.sees(['all-of']) ? tokens.peek(1) : first;
  const isPost = subject.kind === 'term' && subject.term.node === 'result';
  must(isPost ? slot !== 'param' : slot !== 'return');
  const claim = condition(isPost ? 'claim' : 'requirement');
  guard ??= guardIfAny();
  const word = isPost && guard ? tokens.take('else', 'else-opposite') : undefined;
  const alternative = word === 'else' ? condition('alternative') : word && not(claim);
  must(tokens.sees(['end']) && (word !== 'else' || mentionsResult(must(alternative))));
  tokens.next();
  if (isPost) return { kind: 'post', guard, consequent: claim, alternative };
  return { kind: 'pre', condition: guard ? join('or', [not(guard), claim]) : claim };
}
