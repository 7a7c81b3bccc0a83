import type { Definition } from '../../../languages/definitions';
import {
  callName,
  type Imported,
  identityOf,
  isFunction,
  isImported,
  lastName,
  type Origin,
  rootName,
} from '../definition-keys';
import { type EditedFunction, type Edits, findEdits } from '../find-edits';
import type { Pair } from '../pairing';
import type { Counterparts, FileDefinitions } from './moves';
import { keyOf, type ProjectChange } from './project-change';
import type { Reference, Target } from './project-version';

/** The functions of a file that came from one file of the baseline, which is mostly the file itself. */
export interface Unit extends Edits {
  oldPath: string;
  definitions: [Definition[], Definition[]];
}

export interface FileEdits {
  own: Unit;
  movedIn: Unit[];
  movedOut: Counterparts[];
  reshaped: Counterparts[];
  imported: Imported[];
  /** The imports that had an answer in the baseline and have none now, each with the file that gave it. */
  dangling: { local: string; from: string }[];
}

const known = new WeakMap<ProjectChange, Map<string, FileEdits>>();

export const originsOf = ({ reliesOn }: EditedFunction): Origin[] =>
  reliesOn.flat().flatMap((each) => (isImported(each) ? each.origins : []));

/** What a whole change means for one file, which need not have been edited itself. */
export function editsOf(change: ProjectChange, path: string): FileEdits {
  const files = known.get(change) ?? new Map<string, FileEdits>();
  const edits = files.get(path) ?? findFileEdits(change, path);
  known.set(change, files.set(path, edits));
  return edits;
}

function findFileEdits(change: ProjectChange, path: string): FileEdits {
  const file = change.definitionsOf(path);
  const [before, after] = file.definitions;
  const isSame = before === after;
  const pairsOf = (side: Definition[]) => (isSame ? [] : side.flatMap((each) => change.counterpartsOf(each) ?? []));
  const reshaped = pairsOf(after).filter((each) => change.isReshaped(each));
  const arriving = pairsOf(after).filter((each) => !reshaped.includes(each));
  const movedOut = pairsOf(before).filter(({ to }) => to.path !== path);
  const pairsFrom = (from: string) => arriving.filter((each) => each.from.path === from).map(({ pair }) => pair);
  const moved = new Set(
    [...movedOut, ...arriving.filter(({ from }) => from.path !== path)].flatMap(({ pair }) => pair),
  );
  const staying = (side: Definition[]) => side.filter((each) => !moved.has(each));
  const ownPairs = isSame ? after.filter(isFunction).map((each): Pair => [each, each]) : pairsFrom(path);
  const { unit: own, imported } = unitOf(
    change,
    { ...file, definitions: [staying(before), staying(after)] },
    ownPairs,
    moved,
  );
  const others = change.setting.touched.filter((each) => each.path !== path);
  const isReshaped = (each: Definition) => reshaped.some(({ pair }) => pair.includes(each));
  const hasMoved = (each: Definition) =>
    !after.some(({ name, kind }) => name === each.name && kind !== 'import') &&
    others.some((other) =>
      change.definitionsOf(other.path).definitions[1].some((now) => identityOf(now) === identityOf(each)),
    );
  own.unjudged = own.unjudged.filter((each) => !isImported(each) && !isReshaped(each) && !hasMoved(each));
  own.removed = own.removed.filter((each) => !isReshaped(each));
  own.added = own.added.filter((each) => !isReshaped(each));
  const sources = new Set(arriving.map(({ from }) => from).filter((from) => from.path !== path));
  const movedIn = [...sources].map(
    (from) =>
      unitOf(
        change,
        { path, oldPath: from.oldPath, definitions: [from.definitions[0], after] },
        pairsFrom(from.path),
        moved,
      ).unit,
  );
  return { own, movedIn, movedOut, reshaped, imported, dangling: danglingIn(change, file) };
}

/** A name that means the same in both versions is left out, wherever it lay. One that does not is marked as changed. */
function unitOf(change: ProjectChange, file: FileDefinitions, pairs: Pair[], moved: Set<Definition>) {
  const paths = [file.oldPath, file.path] as const;
  const [settled, marked] = [new Set<string>(), new Set<string>()];
  const marks: [Imported[], Imported[]] = [[], []];
  const lost = danglingIn(change, file);
  const movedNames = new Set([...moved].map(({ name }) => name));
  for (const reference of referencesIn(change, file)) {
    const { word, through } = reference;
    const targets: [Target, Target] = [
      change.versions[0].find(paths[0], reference),
      change.versions[1].find(paths[1], reference),
    ];
    const isAway = (side: 0 | 1) => {
      const target = targets[side];
      return 'path' in target && (target.path !== paths[side] || movedNames.has(word));
    };
    if (paths[0] === paths[1] && !isAway(0) && !isAway(1)) continue;
    // An import that lost its answer is tried by itself. Its users would only be handed a stand-in.
    const isLost = through === undefined && lost.some(({ local }) => local === word);
    const origins = isLost ? undefined : change.differences(targets);
    if (through === undefined) (origins ? marked : settled).add(word);
    if (!origins) continue;
    const statement = file.definitions[1].find(({ kind, name }) => kind === 'import' && name === (through ?? word));
    for (const side of [0, 1] as const) {
      if (targets[side].kind !== 'unbound' && (targets[side].kind !== 'own' || isAway(side)))
        marks[side].push(...marksFor(word, origins, side, statement?.startLine ?? 1));
    }
  }
  const paired = new Set(pairs.flat());
  const isKept = (each: Definition) =>
    paired.has(each) ||
    !(settled.has(rootName(each)) || (each.kind === 'import' && marked.has(each.name))) ||
    each.kind === 'code';
  const sideOf = (side: 0 | 1) => [...file.definitions[side].filter(isKept), ...marks[side]];
  const unit: Unit = {
    ...findEdits(sideOf(0), sideOf(1), pairs),
    oldPath: file.oldPath,
    definitions: file.definitions,
  };
  return { unit, imported: marks[1].filter(({ name }) => marks[0].some((each) => each.name === name)) };
}

function referencesIn(change: ProjectChange, { oldPath, path, definitions }: FileDefinitions): Reference[] {
  const all = ([0, 1] as const).flatMap((side) => {
    const [version, own] = [change.versions[side], side === 0 ? oldPath : path];
    const bound = [...version.module(own).links.imports.keys(), ...definitions[side].map(rootName)];
    return [...bound.map((word): Reference => ({ word })), ...version.references(own, definitions[side])];
  });
  return [...new Map(all.map((each) => [`${each.through} ${each.word}`, each])).values()];
}

/** An edited method bears on those who call it by name, and all else on whoever uses what was imported. */
function marksFor(word: string, origins: Origin[], side: 0 | 1, line: number): Imported[] {
  const mark = (name: string, own: Origin[]): Imported => {
    const steps = [{ line, form: `as in version ${side}`, nesting: '', mentions: [] }];
    return { kind: 'import', name, startLine: line, endLine: line, steps, decorators: '', origins: own };
  };
  const members = origins.filter(
    (each) => each.name.includes('.') && (each.kind === 'function' || rootName(each) === word),
  );
  const isCalledByName = (each: Origin) =>
    each.kind === 'function' && members.includes(each) && callName(each) === lastName(each);
  const whole = origins.filter((each) => !isCalledByName(each));
  return [
    ...(whole.length > 0 || origins.length === 0 ? [mark(word, whole)] : []),
    ...members.map((each) => mark(lastName(each), [each])),
  ];
}

function danglingIn(change: ProjectChange, { oldPath, path }: FileDefinitions): FileEdits['dangling'] {
  const [old, now] = change.versions;
  return [...now.module(path).links.imports].flatMap(([local, { module, name }]) => {
    const earlier = old.module(oldPath).links.imports.get(local);
    const [before, after] = [old.find(oldPath, { word: local }), now.find(path, { word: local })];
    const isSameImport = earlier?.module === module && earlier.name === name;
    const isGone = after.kind === 'missing' || (after.kind === 'outside' && isSameImport);
    if (!isGone || (before.kind !== 'own' && before.kind !== 'module')) return [];
    return [{ local, from: after.kind === 'missing' ? after.path : change.presentPathOf(before.path) }];
  });
}

export const editedIn = ({ own, movedIn }: FileEdits): EditedFunction[] =>
  [own, ...movedIn].flatMap(({ edited }) => edited);

/** The edits elsewhere that a file takes in, and that its own functions cannot answer for: no one reads them, or they are a model's. */
export function unanswered(edits: FileEdits): Origin[] {
  const read = new Set(editedIn(edits).flatMap(originsOf).map(keyOf));
  const isField = ({ kind, name }: Origin) => kind === 'value' && name.includes('.');
  const isMethod = ({ kind, name }: Origin) => kind === 'function' && name.includes('.');
  const all = edits.imported.flatMap(({ origins }) => origins).filter((each) => each.kind !== 'import');
  const open = all.filter((each) => isField(each) || (!read.has(keyOf(each)) && !isMethod(each)));
  return [...new Map(open.map((each) => [keyOf(each), each])).values()];
}
