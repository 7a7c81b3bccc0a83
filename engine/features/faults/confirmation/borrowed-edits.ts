import { allTermsOf, type Routine, type Site } from '../../../languages/flow/flow';
import type { Mutation } from '../../../languages/language';
import { brief } from '../../../languages/mutation-kit';
import type { Flows } from '../chain/flows';
import type { Unit } from '../evidence/function-index';
import { offsetOfLine } from '../evidence/lines-run';
import { wordsIn } from '../evidence/project-words';

const mostBorrowed = 3;
/** A link of a query, with brackets two deep. */
const clause = /\.(filter|where)\((?:[^()\n]|\((?:[^()\n]|\([^()\n]*\))*\))*\)/g;

/** What a function may have lost is often still there in its neighbours: a call such as `commit()`, or a clause of a query. */
export function borrowedEdits(flows: Flows, unit: Unit, text: string): Mutation[] {
  const routine = flows.routineAt(unit.path, unit.location);
  if (!routine) return [];
  const others = flows.routinesOf(unit.path).filter((each) => each !== routine && !each.isLambda);
  return [...borrowedCalls(routine, others, text), ...borrowedClauses(unit, text)].map((edit) => ({
    ...edit,
    isSubtle: true,
    onlyMends: true,
  }));
}

function borrowedCalls(routine: Routine, others: Routine[], text: string): Mutation[] {
  const last = routine.sites.findLast(({ within }) => !within);
  if (!last || last.header || last.opensBlock || last.startLine === routine.startLine || routine.isConstructor)
    return [];
  const rows = text.split('\n');
  const own = rows.slice(routine.startLine - 1, routine.endLine).join('\n');
  const words = new Set(wordsIn(own));
  const counts = new Map<string, number>();
  for (const other of others) {
    const fitting = other.sites
      .filter((site) => fits(site, other, words))
      .map(({ startLine }) => rows[startLine - 1]?.trim() ?? '');
    for (const statement of new Set(fitting)) counts.set(statement, (counts.get(statement) ?? 0) + 1);
  }
  const row = rows[last.startLine - 1] ?? '';
  const indent = row.slice(0, row.length - row.trimStart().length);
  const lineBreak = row.endsWith('\r') ? '\r\n' : '\n';
  // It goes before a closing `return`, and after any other last statement.
  const isBefore = last.results.length > 0;
  const start = isBefore
    ? offsetOfLine(text, last.startLine) + indent.length
    : offsetOfLine(text, last.endLine) + (rows[last.endLine - 1] ?? '').trimEnd().length;
  return [...counts]
    .filter(([statement]) => !own.includes(statement) && (!statement.startsWith('await') || words.has('async')))
    .sort(([, a], [, b]) => b - a)
    .slice(0, mostBorrowed)
    .map(([statement, count]) => ({
      start,
      end: start,
      text: isBefore ? statement + lineBreak + indent : lineBreak + indent + statement,
      likelihood: count > 1 ? 0.9 : 0.25,
      description: `Add ${brief(statement)}`,
    }));
}

/** Whether a statement is one call on one line, of things that the other function has too. */
function fits(site: Site, owner: Routine, words: Set<string>): boolean {
  const [call, another] = site.terms;
  const isPlain = !site.header && !site.opensBlock && site.assignments.length + site.results.length === 0;
  if (call?.kind !== 'call' || another || !isPlain || site.within || site.startLine !== site.endLine) return false;
  if (site.startLine === owner.startLine || /^\p{Lu}/u.test(call.name)) return false;
  const names = allTermsOf(call).flatMap((term) => (term.kind === 'name' ? term.name : []));
  return names.every((name) => words.has(name) || !(owner.locals.has(name) || name === owner.self));
}

function borrowedClauses({ source, location }: Unit, text: string): Mutation[] {
  const [own] = source.matchAll(clause);
  const index = own?.index ?? /(?<=\.stream\(\))/.exec(source)?.index;
  if (index === undefined) return [];
  const start = offsetOfLine(text, location.startLine) + index;
  const words = new Set(wordsIn(source));
  const isUsable = (link: string) => {
    const bound = /^\.\w+\(\(?(\w+)\)? *[-=]>/.exec(link)?.[1];
    const free = link.replace(/(["']).*?\1/g, '').match(/(?<![\w.:])[a-z_]\w*/g) ?? [];
    return free.every((name) => name === bound || words.has(name) || /^(true|false|null)$/.test(name));
  };
  return [...new Set(text.match(clause))]
    .filter((link) => !source.includes(link) && isUsable(link))
    .slice(0, mostBorrowed)
    .map((link) => ({ start, end: start, text: link, likelihood: 0.9, description: `Add ${brief(link)}` }));
}
