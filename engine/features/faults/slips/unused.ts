import { stemsOf } from '../../../syntax/words';
import type { Flows } from '../chain/flows';
import { ownName } from '../evidence/function-index';
import { type ProjectWords, wordsIn } from '../evidence/project-words';
import type { TestProject } from '../evidence/test-project';
import type { FoundSlip, Trail } from '../evidence/trail-marks';

const timesIn = (text: string, name: string) => wordsIn(text).filter((word) => word === name).length;

/** Parameters and variables that their function never reads. What a library calls has to take what it is given. */
export function unreadVariables(flows: Flows, trails: Trail[]): FoundSlip[] {
  return trails.flatMap((trail) => {
    const { path, location, source, topLevel } = trail.unit;
    const routine = topLevel ? undefined : flows.routineAt(path, location);
    if (!routine || routine.sites.length === 0) return [];
    const isFree = !routine.isLambda && !/^\s*@|^__/.test(source) && !routine.name.startsWith('__');
    const parameters = routine.parameters.map(({ name }) => name);
    const assigned = routine.sites.flatMap(({ assignments, header }) =>
      assignments.flatMap(({ target, path }) =>
        !header && path?.length === 0 && routine.locals.has(target.text) ? target.text : [],
      ),
    );
    return [...new Set([...(isFree ? parameters : []), ...assigned])]
      .filter((name) => !/^(_|self$|cls$|args$|kwargs$)/.test(name) && timesIn(source, name) === 1)
      .filter((name) => !new RegExp(`\\b(public|private|protected|readonly) ${name}\\b`).test(source))
      .map((name): FoundSlip => {
        const line = location.startLine + source.split('\n').findIndex((text) => timesIn(text, name) > 0);
        return [trail, { kind: 'unread', line, text: `It never reads its \`${name}\`.`, share: 1 }];
      });
  });
}

/** Imports, functions and values that nothing uses. A statement that has gone may have been the one that did. */
export function unusedNames(project: TestProject, words: ProjectWords, trails: Trail[]): FoundSlip[] {
  const { workspace, syntax, functions } = project;
  if (syntax.wiring) return unusedLooseEnds(trails);
  const reached = new Set(trails.map(({ unit }) => unit.path));
  const ran = new Set(trails.map(({ unit }) => ownName(unit.name)));
  const unused = [...reached].flatMap((path) => {
    if (project.supportsTests(path) || functions.refusalOf(path) || /__init__/.test(path)) return [];
    const text = workspace.read(path) ?? '';
    const definitions = syntax.definitions(text);
    const header = definitions
      .flatMap(({ kind, startLine, endLine }) => (kind === 'import' ? functions.textAt(path, startLine, endLine) : []))
      .join('\n');
    const imported = [...syntax.linking.read(text).imports.keys()].filter(
      (name) => timesIn(text, name) === 1 && timesIn(header, name) === 1,
    );
    const declared = definitions
      .filter(({ kind, decorators, isImplicit }) => /function|value/.test(kind) && !decorators && !isImplicit)
      .map(({ name }) => ownName(name))
      .filter((name) => words.isWhole && words.uses(name) === 1 && !words.isInTests(name) && !ran.has(name));
    return [
      ...imported.map((name) => ({ name, users: trails.filter(({ unit }) => unit.path === path) })),
      ...declared.map((name) => ({ name, users: trails })),
    ]
      .filter(({ name }) => !/^(__|annotations$|main$)/.test(name))
      .map((each) => ({ ...each, path }));
  });
  // Where much is unused, that is just the project's way.
  return unused.flatMap(({ name, path, users }) => {
    const wanted = [...stemsOf(`${name}`)];
    const odds = users.map(({ unit }) => {
      const held = stemsOf(unit.source);
      const fit = wanted.filter((word) => held.has(word)).length / (wanted.length || 1);
      return Math.exp(2 * fit + Number(unit.path === path)) * Math.sqrt(unit.source.length);
    });
    const total = odds.reduce((sum, each) => sum + each, 0) * unused.length;
    return users.map((trail, i) => unusedSlip(trail, name, (odds[i] ?? 0) / total));
  });
}

/** A language that has its wiring read has had these found already, by scope and not by counting words. */
function unusedLooseEnds(trails: Trail[]): FoundSlip[] {
  const found = trails.flatMap((trail) =>
    (trail.looseEnds ?? []).filter(({ kind }) => kind === 'unused').map((end) => ({ trail, ...end })),
  );
  const names = new Set(found.map(({ name }) => name));
  return found.map(({ trail, name, share }) => unusedSlip(trail, name, share / names.size));
}

function unusedSlip(trail: Trail, name: string, share: number): FoundSlip {
  const text = `Nothing uses \`${name}\`, and this function may be meant to.`;
  return [trail, { kind: 'unused', line: trail.unit.location.startLine, text, share }];
}
