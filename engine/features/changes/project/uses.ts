import type { Definition } from '../../../languages/definitions';
import type { Use } from '../../../languages/linking';
import { formOf, isFunction, lastName, rootName } from '../definition-keys';
import type { FileEdits } from './file-edits';
import { keyOf, type ProjectChange } from './project-change';

/** Something that is no function, with what a caller would do with it. */
export interface Trial {
  name: string;
  /** In the present text. */
  definition: Pick<Definition, 'startLine' | 'endLine'>;
  uses: Use[];
  /** Without a difference there is nothing to say of it, as it was not edited itself. */
  isUnedited?: boolean;
  /** Why it is in doubt if its uses show no difference, and cannot tell. */
  doubt: string;
  /** That also says best why it changed, if it did. */
  isDoubtTheCause?: boolean;
}

const computes = /\b(call|lambda|(call|new)_expression|arrow_function|function\w*)\(/;

/** The edited schemas and models of a file, its constants that no function reads, and its imports that lost their answer. */
export function trialsOf(change: ProjectChange, path: string, edits: FileEdits, used: Set<string>): Trial[] {
  const schemas = schemaTrials(change, path);
  const isTried = (each: Definition) => schemas.some(({ name }) => name === rootName(each));
  const unread = edits.own.unjudged.filter((each) => !isTried(each) && !used.has(keyOf({ path, name: each.name })));
  return [...schemas, ...constantTrials(change, path, unread), ...importTrials(change, path, edits)];
}

function schemaTrials(change: ProjectChange, path: string): Trial[] {
  const { oldPath } = change.definitionsOf(path);
  const [old, now] = [change.versions[0].module(oldPath), change.versions[1].module(path)];
  return [...now.byName].flatMap(([name, definitions]) => {
    const [first] = definitions;
    const earlier = old.byName.get(name);
    if (!first || !earlier || isFunction(first)) return [];
    const origins = change.differences([
      { kind: 'own', path: oldPath, name },
      { kind: 'own', path, name },
    ]);
    const parts = origins?.filter(({ kind }) => kind === 'value' || kind === 'class') ?? [];
    const isUnedited = !parts.some((each) => each.path === path && rootName(each) === name);
    if (isUnedited && !parts.some((each) => each.kind === 'value' && each.name === rootName(each))) return [];
    const uses = change.setting.syntax.linking.usesOfSchema(name, [
      { text: old.text, definitions: earlier },
      { text: now.text, definitions },
    ]);
    const edited = definitions.find((each) => parts.some((part) => part.name === each.name)) ?? first;
    const doubt = 'it treats the values that were tried alike, but the edit may show in another way';
    return uses.length > 0 ? [{ name, definition: edited, uses, isUnedited, doubt }] : [];
  });
}

function constantTrials(change: ProjectChange, path: string, unread: Definition[]): Trial[] {
  const [before, after] = change.definitionsOf(path).definitions;
  const { links } = change.versions[1].module(path);
  const isOffered = (each: Definition) =>
    links.exports ? [...links.exports.values()].includes(rootName(each)) : !/^_(?!_.*__$)/.test(lastName(each));
  const isRead = (each: Definition) =>
    after.some((other) => other !== each && other.steps.some(({ mentions }) => mentions.includes(each.name)));
  const lastValues = new Map(unread.filter((each) => after.includes(each)).map((each) => [each.name, each]));
  return [...lastValues].flatMap(([name, now]) => {
    const old = before.findLast((each) => each.name === name && each.kind === 'value');
    const owner = after.find((each) => each.name === rootName(now) && each.kind === 'class');
    const isNamed = /^[\p{L}\d_$]+$/u.test(name) || (owner && !owner.around && !links.exports);
    if (!old || now.kind !== 'value' || formOf(old) === formOf(now) || !isNamed || !(isOffered(now) || isRead(now)))
      return [];
    const isTelling = !computes.test(formOf(old) + formOf(now));
    const doubt = 'its two values look alike, but they are objects that may hold more';
    return [{ name, definition: now, uses: [{ parameters: '', expression: name, isTelling }], doubt }];
  });
}

function importTrials(change: ProjectChange, path: string, { dangling }: FileEdits): Trial[] {
  const { syntax } = change.setting;
  const { links, definitions, text } = change.versions[1].module(path);
  return dangling.flatMap(({ local }) => {
    const imported = links.imports.get(local);
    if (!imported) return [];
    const line = text.slice(0, Math.max(0, text.indexOf(imported.module))).split('\n').length;
    const definition = definitions.find(({ kind, name }) => kind === 'import' && name === local);
    return {
      name: `import ${local}`,
      definition: definition ?? { startLine: line, endLine: line },
      uses: [syntax.linking.useOfImport(imported, syntax.moduleName(path))],
      doubt: `it still asks ${imported.module} for ${local}, which is no longer there`,
      isDoubtTheCause: true,
    };
  });
}
