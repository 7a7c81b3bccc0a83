import type { FailedResult } from '../../../experiments/checks/test-results';
import type { Wiring } from '../../../languages/language';
import { stemsOf } from '../../../syntax/words';
import type { LooseEnd } from '../ranking/live-case';
import { addTo } from '../ranking/source-index';
import { calledName, identifiersOf } from '../ranking/words';
import type { Unit } from './function-index';
import type { TestProject } from './test-project';
import type { Trail } from './trail-marks';

type Found = [Trail, LooseEnd];
type InTrail<Fact> = Fact & { unit?: Unit; trail?: Trail; ran: boolean };
type Field = InTrail<Wiring['fields'][number]>;

const nearLines = 30;
const builtIns = [Array, String, Map, Promise, RegExp, Function].map(({ prototype }) => prototype);
const isBuiltIn = (name: string) => builtIns.some((prototype) => name in prototype);

/** Looks in the code that the test reached for parts that do not fit together. */
export function markLooseEnds(project: TestProject, trails: Trail[], failed: FailedResult): void {
  const byUnit = new Map(trails.map((trail) => [trail.unit, trail]));
  const files = [...new Set(trails.map(({ unit }) => unit.path))].flatMap((path) => {
    const wiring = project.functions.refusalOf(path)
      ? undefined
      : project.syntax.wiring?.(project.workspace.read(path) ?? '');
    return wiring ? [{ path, wiring }] : [];
  });
  const placed = <Fact extends { line: number }>(pick: (wiring: Wiring) => Fact[]): InTrail<Fact>[] =>
    files.flatMap(({ path, wiring }) =>
      pick(wiring).map((fact) => {
        const unit = project.functions.functionAt(path, fact.line);
        const trail = unit && byUnit.get(unit);
        return { ...fact, unit, trail, ran: !unit || Boolean(trail?.lines.has(fact.line)) };
      }),
    );
  const unused = files.flatMap(({ path, wiring }) => {
    const inFile = trails.filter(({ unit }) => unit.path === path);
    return wiring.unused.flatMap((each) => likelyUsers(each, inFile));
  });
  const dropped = droppedArguments(
    trails,
    placed(({ calls }) => calls),
    placed(({ limits }) => limits),
  );
  const unset = unsetFields(
    placed(({ fields }) => fields),
    missingAtCrash(project, failed),
  );
  for (const [trail, end] of [...unused, ...dropped, ...unset]) {
    trail.looseEnds ??= [];
    if (!trail.looseEnds.some(({ kind, name }) => kind === end.kind && name === end.name)) trail.looseEnds.push(end);
  }
}

/** A helper that nothing calls was most likely meant for a function that is near it, and has its words at hand. */
function likelyUsers({ name, line, parameters, scope }: Wiring['unused'][number], inFile: Trail[]): Found[] {
  const users = inFile.filter(
    ({ unit }) => unit.location.endLine >= scope.startLine && unit.location.startLine <= scope.endLine,
  );
  const shareIn = (wanted: string[], held: Set<string>) =>
    wanted.filter((word) => held.has(word)).length / (wanted.length || 1);
  const odds = users.map((trail) => {
    const { source, location } = trail.unit;
    const ran = source.split('\n').filter((_, row) => row === 0 || trail.lines.has(location.startLine + row));
    const text = ran.join('\n');
    const distance = Math.max(0, location.startLine - line, line - location.endLine);
    const fit = shareIn([...stemsOf(name)], stemsOf(text)) + shareIn(parameters, new Set(identifiersOf(text)));
    return Math.exp(2 * (fit + Math.exp(-distance / nearLines)));
  });
  const total = odds.reduce((sum, each) => sum + each, 0);
  return users.map((trail, i) => [trail, { kind: 'unused', name, share: (odds[i] ?? 0) / total }]);
}

function droppedArguments(
  trails: Trail[],
  calls: InTrail<Wiring['calls'][number]>[],
  limits: InTrail<Wiring['limits'][number]>[],
): Found[] {
  const bearers = new Map<string, Trail[]>();
  for (const trail of trails) addTo(bearers, calledName({ ...trail.unit, ochiai: 0 }), trail);
  return calls.flatMap(({ name, given, ran, trail: caller }): Found[] => {
    const [trail, namesake] = bearers.get(name) ?? [];
    if (!ran || !caller || !trail || namesake || isBuiltIn(name)) return [];
    const limit = limits.find((each) => each.trail === trail && each.line === trail.unit.location.startLine);
    const dropped = given.slice(limit?.most ?? given.length).join(', ');
    return dropped ? [[trail, { kind: 'dropped', name: dropped, share: 1 }]] : [];
  });
}

/** The fields that the failing line found nothing in, as far as the message tells. */
function missingAtCrash(project: TestProject, { failure: { message, stack } }: FailedResult): string[] {
  const called = /(\w+) is not (a function|iterable)/.exec(message)?.[1];
  const wanted = /undefined \((?:reading|setting) '(\w+)'/.exec(message)?.[1];
  const frame = stack.at(-1);
  if (!wanted || !frame) return called ? [called] : [];
  const holders = new RegExp(`\\w+(?=\\.${wanted}\\b|\\[)`, 'g');
  return project.functions.textAt(frame.file, frame.line).match(holders) ?? [];
}

/** A field that is read and never set points at the function that sets most other fields of the same object. */
function unsetFields(fields: Field[], missing: string[]): Found[] {
  const byName = new Map<string, Field[]>();
  const readFrom = new Map<string, string[]>();
  const ownerOf = ({ owner, unit }: Field) => (owner === 'this' ? unit?.container : owner) ?? '';
  for (const field of fields) {
    addTo(byName, field.name, field);
    if (field.use === 'read' && field.trail && field.owner) addTo(readFrom, ownerOf(field), field.name);
  }
  const settersOf = (name: string) =>
    new Set(byName.get(name)?.flatMap(({ use, trail }) => (trail && /set|listed/.test(use) ? trail : [])));

  return missing.flatMap((name): Found[] => {
    const uses = byName.get(name) ?? [];
    const isGiven = uses.some(({ use, ran }) => use === 'declared' || (use === 'set' && ran));
    const isRead = uses.some(({ use, ran, trail, owner }) => use === 'read' && ran && trail && /^[a-z_]/.test(owner));
    if (isGiven || !isRead || isBuiltIn(name)) return [];
    const siblings = new Set(uses.flatMap((use) => readFrom.get(ownerOf(use)) ?? []));
    const counts = new Map<Trail, number>();
    for (const trail of [...siblings].flatMap((sibling) => [...settersOf(sibling)])) {
      counts.set(trail, (counts.get(trail) ?? 0) + 1);
    }
    const most = Math.max(...counts.values());
    const builders = [...counts].flatMap(([trail, count]) => (count === most ? trail : []));
    if (builders.some((trail) => settersOf(name).has(trail))) return [];
    return builders.map((trail) => [trail, { kind: 'unset', name, share: 1 / builders.length }]);
  });
}
