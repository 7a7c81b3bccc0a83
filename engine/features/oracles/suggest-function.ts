import { createHash } from 'node:crypto';
import { exampleIn, type Oracle } from '../../languages/oracle-tree';
import type { UnreadSentence } from '../../reports/oracles';
import type { Workspace } from '../../workspace/workspace';
import { draftOf } from './grammar/parse-oracle';
import type { Question, Scope } from './grammar/scope';
import { examplesOf } from './reading/examples';
import { qualified } from './reading/qualifications';
import { type Sentence, sentencesOf } from './reading/sentences';
import { wordsOf } from './reading/words';
import type { Scorer } from './scorers/scorer';
import type { Suggestion } from './suggestion';

export interface Finding {
  oracle: Oracle;
  sentence: Sentence;
  confidence?: number;
  reader: Pick<Scorer, 'name' | 'origin'>;
}

const mostWords = 80;
const exampleReader = { name: 'built-in', origin: 'predicted' } as const;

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
): Promise<{ suggestions: Suggestion[]; unread: UnreadSentence[] }> {
  const { target, notation } = scope;
  const signature = `${target.qualifiedName}(${target.parameters.map(({ type }) => type.name)})`;
  const suggestions = new Map<string, Suggestion>();
  const examples = examplesOf(target).map((each): Finding => ({ ...each, reader: exampleReader }));
  const findings = [...(await findOracles(scope, scorer)), ...examples];
  for (const { oracle, sentence, confidence, reader } of findings) {
    const { inherited } = sentence.part;
    const expression = notation.expression(oracle);
    const exception = oracle.kind === 'throws' ? oracle.exception : undefined;
    const key = createHash('sha256')
      .update([signature, oracle.kind, exception, expression, ...(exampleIn(oracle)?.setup ?? [])].join('\n'))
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
        isExample: exampleIn(oracle) && true,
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
  const wasRead = ({ text, part, startLine, endLine }: Sentence) =>
    findings.some(({ sentence }) => sentence.part === part && sentence.text === text) ||
    examples.some(({ sentence }) => startLine <= sentence.startLine && sentence.startLine <= endLine);
  const unread = target.doc
    .filter(({ inherited }) => !inherited)
    .flatMap(sentencesOf)
    .filter((each) => !wasRead(each))
    .map(({ text, startLine, endLine }) => ({
      function: target.qualifiedName,
      sentence: text,
      location: workspace.locate(path, startLine, endLine),
    }));
  return { suggestions: [...suggestions.values()], unread };
}
