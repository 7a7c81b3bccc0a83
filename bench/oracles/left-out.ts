import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod';
import { draftOf } from '../../engine/features/oracles/grammar/parse-oracle';
import type { Question } from '../../engine/features/oracles/grammar/scope';
import { qualified } from '../../engine/features/oracles/reading/qualifications';
import { builtInScorer } from '../../engine/features/oracles/scorers/built-in/built-in-scorer';
import type { Oracle } from '../../engine/languages/oracle-tree';
import { writeJsonLines } from '../common/json-lines';
import { printTable } from '../common/table';
import type { Library } from '../oracle-checks/libraries';
import { inDataNotation } from './answers';
import { Judge } from './meaning';
import type { Row } from './rows';
import { printScores, type Scored } from './score-rows';
import { agrees, minePairs } from './training/mine';
import { leftOutLibraries } from './training/mined-libraries';
import { hasCue, questionsOf } from './training/plain-prose';

const drawnFromEach = 36;

/** It also puts the sentences in an order that owes nothing to what they say. */
const keyOf = ({ sentence }: Question): string =>
  createHash('sha256').update(`${sentence.part.slot} ${sentence.text}`).digest('hex').slice(0, 10);

/** Distinct sentences under tags, of those with a word such as "if" or "must". */
async function sampleOf(library: Library): Promise<Question[]> {
  const tagged = (await questionsOf(library)).filter(
    (each) => each.sentence.part.slot !== 'description' && hasCue(each),
  );
  const byKey = new Map(tagged.map((each) => [keyOf(each), each]));
  return [...byKey.keys()]
    .sort()
    .slice(0, drawnFromEach)
    .flatMap((key) => byKey.get(key) ?? []);
}

const readingsOf = (question: Question): Oracle[] =>
  builtInScorer()
    .read(question)
    .flatMap(({ tokens }) => draftOf(question, tokens)?.oracle ?? [])
    .flatMap((oracle) => qualified(oracle, question.sentence, question.scope) ?? []);

/** The sample without the scorer's answers, so that it can be labelled blind. */
export async function writeQuestions(file: string): Promise<void> {
  const rows: object[] = [];
  for (const library of leftOutLibraries) {
    for (const question of await sampleOf(library)) {
      const { qualifiedName, parameters, result } = question.scope.target;
      const { part, text } = question.sentence;
      const signature = `${qualifiedName}(${parameters.map(({ name, type }) => `${type.name} ${name}`.trim()).join(', ')}) ${result.name}`;
      rows.push({ key: keyOf(question), signature, slot: part.slot, name: part.name, text });
    }
  }
  writeJsonLines(file, rows);
}

/** Scores libraries that the scorer was not trained on: against labels, and against their own guards. */
export async function measureLeftOut(): Promise<void> {
  const labels = z
    .record(z.string(), z.string())
    .parse(JSON.parse(readFileSync(join(import.meta.dirname, 'left-out-labels.json'), 'utf8')));
  const judge = await Judge.open();
  const scored: Scored[] = [];
  const tally = { pairs: 0, answered: 0, agreed: 0 };
  for (const library of leftOutLibraries) {
    for (const question of await sampleOf(library))
      scored.push(score(question, labels[keyOf(question)] ?? '', library, judge));
    for (const pair of await minePairs(library)) {
      const [oracle] = readingsOf(pair.question);
      tally.pairs++;
      tally.answered += Number(oracle !== undefined);
      tally.agreed += Number(oracle?.kind === 'throws' && agrees(pair, oracle.condition, judge));
    }
  }
  printScores(scored);
  printTable(['Sentences with a guard', 'Read', 'Read as the guard'], [Object.values(tally).map(String)]);
}

function score(question: Question, expected: string, library: Library, judge: Judge): Scored {
  const { name, parameters, result } = question.scope.target;
  const { part, text } = question.sentence;
  const tag = { kind: part.slot === 'description' ? 'return' : part.slot, name: part.name, text, expected };
  const row: Row = {
    id: keyOf(question),
    project: library.name,
    className: '',
    name,
    returnType: result.name,
    tags: [tag],
    parameters: parameters.map((each) => ({ name: each.name, type: each.type.name })),
  };
  const answer = readingsOf(question)
    .map((oracle) => `(${inDataNotation(oracle)})`)
    .join(tag.kind === 'throws' ? ' || ' : ' && ');
  return { row, tag, answer, judgement: judge.judge(answer, tag, row) };
}
