import { createHash } from 'node:crypto';
import type { Oracle } from '../../languages/oracle-tree';
import type { Workspace } from '../../workspace/workspace';
import { draftOf } from './grammar/parse-oracle';
import type { Question, Scope } from './grammar/scope';
import { qualified } from './reading/qualifications';
import { type Sentence, sentencesOf } from './reading/sentences';
import { wordsOf } from './reading/words';
import type { Scorer } from './scorers/scorer';
import type { Suggestion } from './suggestion';

export interface Finding {
  oracle: Oracle;
  sentence: Sentence;
  confidence?: number;
  reader: Scorer;
}

const mostWords = 80;

export function questionsIn(scope: Scope): Question[] {
  return scope.target.doc
    .filter(({ slot, name = '' }) => {
      if (slot === 'param') return scope.parameters.some((each) => each.name === name);
      return slot === 'throws' ? scope.exceptions.has(name) : slot === 'description' || scope.result !== undefined;
    })
    .flatMap(sentencesOf)
    .map((sentence) => ({ scope, sentence, words: wordsOf(sentence.text) }))
    .filter(({ words }) => words.length <= mostWords);
}

/** In the comment's order. Whichever scorer chose the tokens, the grammar builds the oracle from them afresh. */
export async function findOracles(scope: Scope, scorer: Scorer): Promise<Finding[]> {
  const findings: Finding[] = [];
  const questions = questionsIn(scope);
  await scorer.prepare?.(questions);
  for (const question of questions) {
    for (const { tokens, confidence, scorer: reader = scorer } of await scorer.read(question)) {
      const read = draftOf(question, tokens)?.oracle;
      const oracle = read && qualified(read, question.sentence, scope);
      if (oracle) findings.push({ oracle, sentence: question.sentence, confidence, reader });
    }
  }
  return findings;
}

/** What a comment says twice is suggested once. */
export async function suggestFor(
  scope: Scope,
  scorer: Scorer,
  path: string,
  workspace: Workspace,
): Promise<Suggestion[]> {
  const { target, notation } = scope;
  const signature = `${target.qualifiedName}(${target.parameters.map(({ type }) => type.name)})`;
  const suggestions = new Map<string, Suggestion>();
  for (const { oracle, sentence, confidence, reader } of await findOracles(scope, scorer)) {
    const { inherited } = sentence.part;
    const expression = notation.expression(oracle);
    const exception = oracle.kind === 'throws' ? oracle.exception : undefined;
    const key = createHash('sha256')
      .update([signature, oracle.kind, exception, expression].join('\n'))
      .digest('hex')
      .slice(0, 16);
    if (suggestions.has(key)) continue;
    suggestions.set(key, {
      oracle,
      report: {
        key,
        kind: oracle.kind,
        expression,
        exception,
        sentence: sentence.text,
        sentenceLocation: workspace.locate(inherited?.path ?? path, sentence.startLine, sentence.endLine),
        inheritedFrom: inherited?.owner,
        assertion: notation.assertion(oracle, target),
        origin: reader.origin,
        scorer: reader.name,
        confidence: confidence && Number(confidence.toFixed(3)),
        status: 'unchecked',
      },
    });
  }
  return [...suggestions.values()];
}
