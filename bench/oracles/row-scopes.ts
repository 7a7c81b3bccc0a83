import { join } from 'node:path';
import type { Scope } from '../../engine/features/oracles/grammar/scope';
import { openScope } from '../../engine/features/oracles/reading/open-scope';
import { TypeIndex } from '../../engine/features/oracles/reading/type-index';
import { plainText } from '../../engine/languages/block-comments';
import type { ContractOutline, DocPart, DocumentedFunction } from '../../engine/languages/contracts';
import { javaContracts } from '../../engine/languages/java/contracts/java-contracts';
import { parseJavaType } from '../../engine/languages/java/contracts/java-types';
import { shippedPath } from '../../engine/workspace/paths';
import { Workspace } from '../../engine/workspace/workspace';
import { fetchLibrary } from '../oracle-checks/libraries';
import type { Row } from './rows';

const simpleName = ({ className }: Row): string => className.split(/[.$]/).at(-1) ?? '';

/** Puts each row's method in its class: that of its sources jar, or else one made of the class's other rows. */
export class RowScopes {
  private readonly projects = new Map<string, { folder: string; types: TypeIndex }>();
  private readonly madeUp = new Map<string, ContractOutline>();

  constructor(private readonly rows: readonly Row[]) {}

  /** Each part of the scope's documentation starts on the line that is its tag's number, counted from 1. */
  async scopeOf(row: Row): Promise<Scope | undefined> {
    const { folder, types } = await this.projectOf(row.maven ?? '');
    const names = row.className.split(/[.$]/);
    const path = `${join(folder, 'src/main/java', ...names.slice(0, names.findIndex((name) => /^[A-Z]/.test(name)) + 1))}.java`;
    const published = await types.outline(path);
    const isFound = published?.types.some(({ type }) => type.name === simpleName(row));
    const file = published && isFound ? published : await this.madeUpClass(row, path);
    const scope = await openScope(methodOf(row, file), file, types);
    for (const { kind, name } of row.tags) if (kind === 'throws') scope?.exceptions.add(name ?? '');
    return scope;
  }

  private async projectOf(release: string) {
    const known = this.projects.get(release);
    if (known) return known;
    let folder = shippedPath('.cache', 'oracle-libraries', 'none');
    const name = release.split(':').slice(1).join('-');
    try {
      if (/^[\w.-]+(:[\w.-]+){2}$/.test(release))
        folder = await fetchLibrary({ name, release, registry: 'maven', source: '' });
    } catch {
      console.error(`Maven gave no sources of ${release}, so its classes are known from their rows alone.`);
    }
    const project = { folder, types: new TypeIndex(javaContracts, new Workspace({ cwd: folder }, folder)) };
    this.projects.set(release, project);
    return project;
  }

  private async madeUpClass(row: Row, path: string): Promise<ContractOutline> {
    const known = this.madeUp.get(row.className);
    if (known) return known;
    const methods = this.rows
      .filter(({ className, returnType }) => className === row.className && returnType)
      .map(({ name, returnType, parameters, tags, static: isStatic }) => {
        const doc = tags.find(({ kind }) => kind === 'return')?.text.replaceAll('*/', '') ?? '';
        const list = parameters.map(({ type, name }) => `${type} ${name}`).join(', ');
        return `/** @return ${doc} */\npublic ${isStatic ? 'static ' : ''}${returnType} ${name}(${list});`;
      });
    const outline = await javaContracts.outline(path, `abstract class ${simpleName(row)} {\n${methods.join('\n')}\n}`);
    this.madeUp.set(row.className, outline);
    return outline;
  }
}

function methodOf(row: Row, file: ContractOutline): DocumentedFunction {
  const owner = file.types.find(({ type }) => type.name === simpleName(row))?.type;
  const written = row.parameters.map(({ name, type }) => ({ name, type: parseJavaType(type) }));
  const namesOf = (parameters: typeof written) => parameters.map(({ name, type }) => `${name} ${type.kind}`).join();
  const declared = file.functions.find(
    (each) => each.owner === owner && each.name === row.name && namesOf(each.parameters) === namesOf(written),
  );
  const parts = [...row.tags, { kind: 'description' as const, name: undefined, text: row.description ?? '' }];
  const doc = parts.map(
    ({ kind, name, text }, index): DocPart => ({
      slot: kind,
      name: kind === 'throws' ? (name ?? '') : (name ?? undefined),
      text: plainText(text),
      startLine: index + 1,
      endLine: index + 1,
    }),
  );
  return {
    name: row.name,
    qualifiedName: row.name,
    owner,
    role: row.returnType ? 'function' : 'constructor',
    isAbstract: false,
    isAsync: false,
    visibility: 'public',
    startLine: 1,
    endLine: 1,
    parameters: written,
    result: parseJavaType(row.returnType ?? 'void'),
    ...declared,
    isStatic: row.static ?? declared?.isStatic ?? false,
    doc: doc.map((part) => ({ ...part, text: part.text.replaceAll('\n', ' ') })),
  };
}
