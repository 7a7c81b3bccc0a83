import type { Definition } from '../../../languages/definitions';
import type { Syntax } from '../../../languages/language';
import { always, type TopLevel } from '../../../languages/top-level';
import { identityOf, isFunction, lastName } from '../definition-keys';
import { cutText } from './cut-text';
import { type Statement, StatementPair } from './statement-pair';

/** A shorter file is read whole in a moment. */
const leastNarrowed = 100_000;
/** Each link of a chain of values that an edit reaches takes one more reading. */
const mostLinks = 30;

export const isLarge = (texts: string[]): boolean => texts.some(({ length }) => length >= leastNarrowed);

/**
 * Two versions of a large file without the statements that neither bear on the edit nor are affected by it.
 * All that is left keeps its line, and gets the verdict that it would get in the whole file.
 */
export async function narrowToEdit(
  texts: [string, string],
  syntax: Syntax,
  signal?: AbortSignal,
): Promise<[string, string]> {
  const { topLevel } = syntax;
  if (!topLevel || !isLarge(texts)) return texts;
  const old = await cutText(texts[0], topLevel, undefined, signal);
  const pair = StatementPair.of([old, await cutText(texts[1], topLevel, old, signal)], topLevel);
  const reach = pair && reachOfEdit(pair, syntax);
  if (!pair || !reach) return texts;
  const kept = new Set([...reach.affected, ...neededToRun(reach.run, pair, topLevel), ...oneOfEachSort(pair)]);
  return [pair.write(0, kept).text, pair.write(1, kept).text];
}

/** The statements that changed or use what did, and those of them that hold a function, which may be run. */
function reachOfEdit(pair: StatementPair, syntax: Syntax) {
  const changed = pair.all.filter(({ only }) => only !== undefined);
  const oldCode = new Set(changed.filter(({ only }) => only === 0).map(({ code }) => code.trim()));
  const moved = changed.filter(({ only, code }) => only === 1 && oldCode.has(code.trim()));
  const [affected, run] = [new Set(changed), new Set(moved)];
  const read = (side: 0 | 1, statements: Statement[]): Definition[] => {
    const { text, atLine } = pair.write(side, new Set(statements));
    const definitions = syntax.definitions?.(text) ?? [];
    for (const { startLine } of definitions.filter(isFunction)) for (const each of atLine(startLine)) run.add(each);
    return definitions;
  };
  const names = new Set([...changedNames(read(0, changed), read(1, changed)), ...moved.flatMap(({ names }) => names)]);
  for (let link = 0, known = 0; known < names.size; link++) {
    if (link === mostLinks) return undefined;
    known = names.size;
    const users = [...names].flatMap((name) => pair.mentioning(name));
    for (const each of users) affected.add(each);
    const usesChange = ({ steps }: Definition) =>
      steps.some(({ mentions }) => mentions.some((each) => names.has(each)));
    const values = [...read(0, users), ...read(1, users)].filter((each) => !isFunction(each) && usesChange(each));
    for (const each of values) names.add(lastName(each));
  }
  return { affected, run };
}

/** An edit to the body of a function is judged in that function, and so does not reach its callers. */
function changedNames(before: Definition[], after: Definition[]): string[] {
  const keyOf = (each: Definition) =>
    isFunction(each) ? `${each.name} ${each.decorators} ${each.steps[0]?.form}` : identityOf(each);
  const balance = new Map<string, number>();
  for (const each of before) balance.set(keyOf(each), (balance.get(keyOf(each)) ?? 0) + 1);
  for (const each of after) balance.set(keyOf(each), (balance.get(keyOf(each)) ?? 0) - 1);
  return [...before, ...after].filter((each) => balance.get(keyOf(each)) !== 0).map(lastName);
}

/** All that gives a value to a name which these statements read, however indirectly. */
function neededToRun(roots: Set<Statement>, pair: StatementPair, topLevel: TopLevel): Statement[] {
  const needed = new Set([...roots, ...pair.giving(always)]);
  const words = new Set<string>();
  for (const { code } of needed) {
    for (const word of topLevel.mentions(code)) {
      if (!words.has(word)) for (const each of pair.giving(word)) needed.add(each);
      words.add(word);
    }
  }
  // A runner also asks whether the file knows a name at all, and whether any function assigns a variable.
  const witnesses = [...words].flatMap((word) => {
    const others = pair.mentioning(word).filter(({ only }) => only === undefined);
    const assignment = assignmentTo(word);
    const assigning = pair.giving(word).length > 0 ? others.filter(({ code }) => assignment.test(code)) : [];
    return [...others.slice(0, 1), ...assigning];
  });
  return [...needed, ...witnesses];
}

function assignmentTo(word: string): RegExp {
  const name = `(?<![\\w$.])${word.replaceAll('$', '\\$')}(?![\\w$])`;
  return new RegExp(`${name}\\s*([-+*/%&|^?<>]*=(?!=)|\\+\\+|--)|(\\+\\+|--)\\s*${name}`);
}

function oneOfEachSort({ all }: StatementPair): Statement[] {
  return [...new Map(all.filter(({ only }) => only === undefined).map((each) => [each.sort, each])).values()];
}
