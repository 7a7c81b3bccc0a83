import { join } from 'node:path';
import type { Question } from '../../../engine/features/oracles/grammar/scope';
import { openScope } from '../../../engine/features/oracles/reading/open-scope';
import { TypeIndex } from '../../../engine/features/oracles/reading/type-index';
import { phrasesOf } from '../../../engine/features/oracles/scorers/built-in/phrases';
import { questionsIn } from '../../../engine/features/oracles/suggest-function';
import { javaNotation } from '../../../engine/languages/java/contracts/java-notation';
import { languageOf } from '../../../engine/languages/languages';
import type { Condition } from '../../../engine/languages/oracle-tree';
import { linesOf } from '../../../engine/workspace/line-edits';
import { Workspace } from '../../../engine/workspace/workspace';
import { fetchLibrary, type Library } from '../../oracle-checks/libraries';
import type { Judge } from '../meaning';
import { type Guard, guardsIn } from './guards';

/** A real sentence on when a function throws, with what the function's own guards say of the parameters that it names. */
export interface Pair {
  library: string;
  question: Question;
  /** Any of these is a right reading. */
  conditions: string[];
}

const documentsThrow = /@(throws|exception) +(?!IOException)|\bRaises\b|:raises?\b/;

/** One pair for each distinct sentence that has a guard. */
export async function minePairs(library: Library): Promise<Pair[]> {
  const cwd = await fetchLibrary(library);
  const workspace = new Workspace({ cwd }, cwd);
  const paths = workspace.listFiles(join(cwd, library.source), (path) => /(?<!_test)\.(java|py|m?js)$/.test(path));
  const contracts = languageOf(paths[0] ?? '')?.contracts;
  if (!contracts) throw new Error(`${library.release} has no source under ${library.source}.`);
  const types = new TypeIndex(contracts, workspace);
  const pairs = new Map<string, Pair>();
  for (const path of paths) {
    const text = workspace.read(path) ?? '';
    const outline = documentsThrow.test(text) ? await types.outline(path) : undefined;
    for (const declared of outline?.functions ?? []) {
      if (!outline || !declared.doc.some(({ slot }) => slot === 'throws')) continue;
      const names = declared.parameters.map(({ name }) => name);
      const guards = guardsIn(linesOf(text, declared.startLine, declared.endLine), names, path.endsWith('.py'));
      const scope = guards.length > 0 ? await openScope(declared, outline, types) : undefined;
      for (const question of scope ? questionsIn(scope) : []) {
        const { text: said, part } = question.sentence;
        const conditions = part.slot === 'throws' && !pairs.has(said) ? conditionsFor(question, guards) : [];
        if (conditions.length > 0) pairs.set(said, { library: library.name, question, conditions });
      }
    }
  }
  return [...pairs.values()];
}

function conditionsFor(question: Question, guards: Guard[]): string[] {
  const { scope, sentence } = question;
  const simple = (name = '') => name.split('.').at(-1);
  const terms = phrasesOf(question).flatMap((phrase) => phrase.terms);
  const named = terms.flatMap((term) => (term.node === 'parameter' ? term.name : []));
  const speaksOfNull = /\b(null|None|undefined)\b/.test(sentence.text);
  const fitting = guards
    .filter(({ exception, condition }) =>
      exception ? simple(exception) === simple(sentence.part.name) : condition.endsWith('null') === speaksOfNull,
    )
    .filter(({ names }) => names.length > 0 && names.every((name) => named.includes(name)))
    .map(({ condition }) => `(${condition})`);
  // Where the code leaves a named parameter to another function, its guards are not all that the sentence says.
  const guarded = new Set(fitting.join(' ').split(/\W+/));
  const spelt = question.words.filter(({ text }) => text.length > 1 && named.includes(text));
  if (fitting.length === 0 || spelt.some(({ text }) => !guarded.has(text))) return [];
  // Several tags for one exception share its guards out among them.
  const isShared =
    scope.target.doc.filter(({ slot, name }) => slot === 'throws' && name === sentence.part.name).length > 1;
  const shares = isShared ? fitting.flatMap((each) => [each, ...alternativesOf(each)]) : [];
  return [...new Set([fitting.join(' || '), ...shares])];
}

const alternativesOf = (bracketed: string): string[] => bracketed.slice(1, -1).split(/\|\|(?![^(]*\))/);

export function agrees({ question, conditions }: Pair, condition: Condition, judge: Judge): boolean {
  const answer = javaNotation.condition(condition);
  const reals = question.scope.parameters.filter(({ type }) => type.kind !== 'integer').map(({ name }) => name);
  return conditions.some((expected) => judge.areAlike(answer, expected, reals));
}
