import { ProblemError } from '../../../workspace/problem-error';
import type { Merging, Original, Project, Rewrite } from '../../merging';
import { carryEdit } from './carry-edit';
import { Copy } from './copy';
import type { Dialect } from './dialect';
import { applyEdits } from './layout';
import { importsOf, withoutSpareImports } from './modules';
import { refuse } from './nodes';
import { type Plan, planMerge } from './plan';
import { parse } from './source';

export const mergingFrom = (dialect: Dialect): Merging => ({
  merge: (originals, project, name) => mergeCopies(originals, project, name, dialect),
  async carry(before, edited, twins, project) {
    const rewrite = await carryEdit(before, edited, twins, project, dialect);
    dialect.check?.(rewrite.texts, project);
    return rewrite;
  },
});

async function mergeCopies(
  originals: Original[],
  project: Project,
  name: string | undefined,
  dialect: Dialect,
): Promise<Rewrite> {
  const copies = await Copy.readAll(originals, dialect);
  let refusal: unknown;
  for (const home of homesAmong(copies, project)) {
    try {
      const plan = planMerge([home, ...copies.filter((copy) => copy !== home)], project, name, dialect.isCallable);
      const written = dialect.write(plan, project);
      const others = copies.filter(({ source }) => source !== home.source);
      const why = others.length > 0 ? dialect.whyNotHome(home, others, project) : undefined;
      if (why) refuse(why, 'Move the shared code by hand, into a file that all of them can import.');
      const rewrite = await carryOut(plan, written, project);
      dialect.check?.(rewrite.texts, project);
      return rewrite;
    } catch (error) {
      if (!(error instanceof ProblemError)) throw error;
      refusal ??= error;
    }
  }
  throw refusal;
}

/** The first copy of each file. One that the others import already is the best, and code never imports from tests. */
function homesAmong(copies: Copy[], project: Project): Copy[] {
  const sources = [...new Set(copies.map(({ source }) => source))];
  const imported =
    sources.length > 1 ? sources.flatMap(({ path, dialect }) => [...new Set(importsOf(path, project, dialect))]) : [];
  const importers = ({ source }: Copy) => imported.filter((path) => path === source.path).length;
  const firsts = sources.flatMap(
    (source) => copies.filter((copy) => copy.source === source).sort((a, b) => a.span.start - b.span.start)[0] ?? [],
  );
  const inCode = firsts.filter(({ original }) => !original.isTest);
  return (inCode.length > 0 ? inCode : firsts).sort((a, b) => importers(b) - importers(a));
}

async function carryOut(plan: Plan, { name, edits }: ReturnType<Dialect['write']>, project: Project): Promise<Rewrite> {
  const [home, ...others] = plan.copies;
  const texts = new Map<string, string>();
  for (const [source, own] of edits) {
    const edited = applyEdits(source.text, own);
    if ((await parse(source.path, edited, source.dialect)).hasError)
      refuse('The merged code would not parse.', 'Please report this, with the copies.');
    // Other files may take from a package's entry what it does not use itself.
    const isEntry = project.linking.entries(source.path, project.files).includes(source.path);
    texts.set(source.path, isEntry ? edited : await withoutSpareImports(source, edited));
  }
  const callers = (plan.callsHome ? others : plan.copies).map(({ original }) => original.name);
  const who = callers.length > 4 ? `${callers.length} functions` : new Intl.ListFormat('en').format(callers);
  const given =
    plan.differences.length > 0
      ? `, which is given what differs as ${new Intl.ListFormat('en').format(plan.differences.map((each) => each.name))}`
      : '';
  const lost = others.filter((copy) => commentsIn(copy).some((comment) => !commentsIn(home).includes(comment)));
  return {
    texts,
    summary: `${who} call${callers.length === 1 ? 's' : ''} ${plan.callsHome ? home.original.name : `the new function ${name}`}${given}.`,
    notes: lost.map(
      ({ original }) =>
        `A comment in ${original.name} goes with its copy. The shared code has those of ${home.original.name}.`,
    ),
  };
}

function commentsIn({ source, leaves, lines, span }: Copy): string[] {
  const { start, end } = lines ?? span;
  const gaps = [...leaves, { start: end }].map((leaf, at) =>
    source.text.slice(leaves[at - 1]?.end ?? start, leaf.start),
  );
  return gaps
    .flatMap((gap) => gap.split('\n'))
    .map((line) => line.replace(/^[\s,;]+/, '').trim())
    .filter(Boolean);
}
