import type { Definition } from '../../languages/definitions';
import type { FunctionOutline } from '../../languages/language';
import type { FunctionVerdict } from '../../reports/check';
import { groupBy, isImported, type Origin, rootName } from './definition-keys';
import { type Bench, type Found, judgeFunctions, judgeTrial, textsOf } from './judge-functions';
import type { Pair } from './pairing';
import { editsOf, originsOf, type Unit, unanswered } from './project/file-edits';
import { keyOf } from './project/project-change';
import { trialsOf } from './project/uses';
import { withoutRuns } from './verdicts';
import { throughCallers } from './watches';

export interface Entry {
  verdict: FunctionVerdict;
  /** The edited definitions that it rests on, in any file. */
  restsOn: Origin[];
  found?: Found;
  /** It was not run, and takes its verdict from those that rest on this. `doubt` keeps that from being `preserved`. */
  through?: { origin: Origin; doubt?: string };
}

export interface Listing {
  entries: Entry[];
  sentences: string[];
  isDoubt: boolean;
  /** The edits in other files whose verdicts count for this one. */
  borrowed: Origin[];
}

const mostNamed = 5;
export const namesOf = (all: { name: string }[]): string =>
  [...new Set(all.map(({ name }) => name))].slice(0, mostNamed).join(', ');

/** A verdict for each thing in a file that a change bears on. */
export async function listVerdicts(bench: Bench): Promise<Listing> {
  const { change, path, workspace, focus, used } = bench.versions;
  const edits = editsOf(change, path);
  const { own } = edits;
  const isWanted = (name: string) =>
    (bench.options.only ?? name) === name && (!focus || focus.has(name.replace(/^import /, '')));
  const entries: Entry[] = [];
  for (const unit of [own, ...edits.movedIn]) entries.push(...(await entriesOf(bench, unit, unit !== own, isWanted)));
  const trials = trialsOf(change, path, edits, used).filter(({ name }) => isWanted(name));
  for (const trial of trials) {
    const { name, definition, isUnedited } = trial;
    const { judgement, found } = await judgeTrial(bench, own.oldPath, trial);
    const location = workspace.locate(path, definition.startLine, definition.endLine);
    const lost = edits.dangling.filter(({ local }) => name === `import ${local}`);
    const restsOn = lost.map(({ local, from }): Origin => ({ path: from, name: local, kind: 'import' }));
    if (judgement.witness || !isUnedited) entries.push({ verdict: { name, location, ...judgement }, restsOn, found });
  }
  for (const { pair, from } of edits.reshaped.filter(({ pair }) => isWanted(pair[1].name))) {
    const [, now] = pair;
    const origin: Origin = { path, name: now.name, kind: 'function' };
    const isSeen = own.edited.some(({ reliesOn }) => reliesOn[1].includes(now));
    const doubt =
      isSeen || differsInParametersAlone(pair)
        ? undefined
        : 'its body changed too, and may not have been tried in full';
    const verdict = {
      ...describer(bench, from.oldPath)(pair),
      ...withoutRuns('inconclusive', 'its signature changed with its callers, which were not run'),
    };
    entries.push({ verdict, restsOn: [], through: { origin, doubt } });
  }
  for (const { name } of own.removed.filter(({ name }) => isWanted(name))) {
    const reason = 'it was removed, and nothing shows what became of its callers';
    const verdict = { name, location: workspace.locate(path, 1), ...withoutRuns('inconclusive', reason) };
    const isPublished = change.versions[0].isPublished({ path: own.oldPath, name });
    const doubt = isPublished ? "it was removed from the package's public API" : undefined;
    entries.push({ verdict, restsOn: [], through: { origin: { path, name, kind: 'function' }, doubt } });
  }
  entries.sort((a, b) => a.verdict.location.startLine - b.verdict.location.startLine);
  if (focus) return { entries, sentences: [], isDoubt: false, borrowed: [] };

  const isAnswered = (each: Definition) =>
    used.has(keyOf({ path, name: each.name })) ||
    trials.some(
      ({ name, isUnedited }) => !isUnedited && each.kind !== 'code' && [each.name, rootName(each)].includes(name),
    );
  const unjudged = own.unjudged.filter((each) => !isAnswered(each));
  const homes = groupBy(edits.movedOut, ({ to }) => workspace.relative(to.path));
  const sentences = [
    ...(unjudged.length > 0
      ? [`Code outside any function changed (${namesOf(unjudged)}), and no function shows the effect.`]
      : []),
    ...(own.added.length > 0 ? [`New, with nothing to compare: ${namesOf(own.added)}.`] : []),
    ...[...homes].map(([file, moved]) => `Moved to ${file}: ${namesOf(moved.map(({ pair }) => pair[0]))}.`),
  ];
  return { entries, sentences, isDoubt: unjudged.length > 0, borrowed: unanswered(edits) };
}

async function entriesOf(
  bench: Bench,
  unit: Unit,
  hasMoved: boolean,
  isWanted: (name: string) => boolean,
): Promise<Entry[]> {
  const { path, workspace, change } = bench.versions;
  const describe = describer(bench, unit.oldPath);
  const lines = textsOf(bench.versions, unit.oldPath).map((text) => text.split('\n'));
  const sourceOf = (side: number, each: Definition) => lines[side]?.slice(each.startLine - 1, each.endLine).join('\n');
  const oldFile = hasMoved ? workspace.relative(unit.oldPath) : undefined;
  const cameFrom = ([old]: Pair): Origin[] =>
    hasMoved ? [{ path: change.presentPathOf(unit.oldPath), name: old.name, kind: 'function' }] : [];
  const reason = hasMoved
    ? 'it moved, and neither it nor what it uses has changed'
    : 'only comments, layout or annotations changed';
  const untouched = unit.untouched
    .filter(([old, now]) => isWanted(now.name) && (hasMoved || sourceOf(0, old) !== sourceOf(1, now)))
    .map((pair) => ({
      verdict: { ...describe(pair), oldFile, ...withoutRuns('preserved', reason) },
      restsOn: cameFrom(pair),
    }));
  const wanted = unit.edited.filter((each) => isWanted(each.new.name));
  const judged = await judgeFunctions(
    bench,
    unit,
    bench.options.wantsCallers ? wanted.flatMap((each) => throughCallers(each, unit)) : wanted,
  );
  const edited = [...judged].map(([each, { judgement, found }]) => {
    const foreign = originsOf(each).filter((origin) => origin.path !== path);
    const local = each.reliesOn
      .flat()
      .flatMap((one) => (isImported(one) ? [] : { path, name: one.name, kind: one.kind }));
    const uses = [
      ...new Map(
        foreign.map((origin) => [keyOf(origin), { name: origin.name, file: workspace.relative(origin.path) }]),
      ).values(),
    ];
    const verdict = {
      ...describe([each.old, each.new]),
      oldFile,
      uses: uses.length > 0 ? uses : undefined,
      ...judgement,
    };
    return { verdict, restsOn: [...originsOf(each), ...local, ...cameFrom([each.old, each.new])], found };
  });
  return [...untouched, ...edited];
}

function describer({ versions }: Bench, oldPath: string) {
  const { workspace, path, change } = versions;
  const outlines: Map<string, FunctionOutline[]>[] = [];
  const outlineOf = (side: 0 | 1, { name, startLine }: Definition) => {
    outlines[side] ??= groupBy(change.setting.syntax.functions(textsOf(versions, oldPath)[side]), (each) => each.name);
    return outlines[side].get(name)?.find((each) => each.endLine >= startLine);
  };
  return ([old, now]: Pair): Pick<FunctionVerdict, 'name' | 'location' | 'oldName' | 'signature'> => {
    const [before, after] =
      old.steps[0]?.form === now.steps[0]?.form ? [] : [outlineOf(0, old)?.parameters, outlineOf(1, now)?.parameters];
    return {
      name: now.name,
      location: workspace.locate(path, now.startLine, outlineOf(1, now)?.endLine ?? now.endLine),
      oldName: old.name === now.name ? undefined : old.name,
      signature: before === after ? undefined : { old: before ?? '', new: after ?? '' },
    };
  };
}

/** The two bodies have the same constants, operators and other names, and only reach their arguments in another way. */
function differsInParametersAlone(pair: Pair): boolean {
  const parameters = new Set([...pair.flatMap(({ steps }) => steps[0]?.mentions ?? []), 'const', 'let', '=']);
  const [before, after] = pair.map(({ steps }) => {
    const words = steps
      .slice(1)
      .flatMap(({ form }) => form.replace(/\w+\(/g, ' ').match(/[\w$]+|[-+*/%<>=!&|^~?]+/g) ?? []);
    return words.filter((word) => !parameters.has(word)).join(' ');
  });
  return before === after;
}
