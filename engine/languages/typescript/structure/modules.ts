import { basename, dirname, extname } from 'node:path';
import { portablePath } from '../../../workspace/paths';
import type { Project } from '../../merging';
import type { Copy } from '../../shared-structure/merging/copy';
import {
  indentAt,
  insertion,
  lineEnd,
  lineStart,
  startsLine,
  type TextEdit,
} from '../../shared-structure/merging/layout';
import { ancestors, descendants, holds, namedIn, refuse } from '../../shared-structure/merging/nodes';
import type { Source } from '../../shared-structure/merging/source';
import type { PlainNode } from '../../shared-structure/plain-tree';

export const isModule = ({ root }: Source): boolean =>
  namedIn(root).some(({ type }) => /^(import|export)_statement$/.test(type));
export const quoteOf = ({ text }: Source): string => (text.split('"').length > text.split("'").length ? '"' : "'");
export const semicolonOf = ({ text }: Source): string =>
  text.split(';\n').length > text.split(')\n').length ? ';' : '';

/** The function or the field whose `this` a node sees. */
export const ownerOfThis = (node: PlainNode): PlainNode | undefined =>
  ancestors(node).find(
    ({ type }) =>
      /^(function_|generator_function|method_definition|class_static_block)|field_definition$/.test(type) &&
      type !== 'function_type',
  );

/** Whether a word such as `this` or `arguments` within the copy belongs to the function that the copy is in. */
export const ownWord = ({ leaves, source, span }: Copy, word: RegExp): PlainNode | undefined =>
  leaves.find(
    (leaf) =>
      source.tree.tokens[leaf.from]?.kind !== 'member' &&
      word.test(source.textOf(leaf)) &&
      !holds(span, ownerOfThis(leaf) ?? source.root),
  );

export const usesThis = (copy: Copy): boolean => ownWord(copy, /^(this|super)$/) !== undefined;

/** Adds a name after the last of a list in braces. */
function listing(name: string, last: PlainNode, { text }: Source): TextEdit {
  return insertion(last.end, startsLine(text, last.start) ? `,\n${indentAt(text, last.start)}${name}` : `, ${name}`);
}

/** For CommonJS. */
export function exporting(name: string, source: Source): TextEdit {
  const last = namedIn(source.root).findLast((node) => /^(module\.)?exports\b/.test(source.textOf(node)));
  if (!last)
    refuse(
      `${basename(source.path)} is a script, which exports nothing.`,
      'Move the shared code by hand, into a module.',
    );
  const [target, value] = namedIn(last.children[0]);
  const entry =
    target && source.textOf(target) === 'module.exports' && value?.type === 'object'
      ? namedIn(value).at(-1)
      : undefined;
  if (entry) return listing(name, entry, source);
  const holder = source.textOf(last).startsWith('module') ? 'module.exports' : 'exports';
  return insertion(lineEnd(source.text, last.end), `\n${holder}.${name} = ${name}${semicolonOf(source)}`);
}

export function importing(name: string, from: string, source: Source, project: Project): TextEdit {
  const resolve = project.linking.resolver(project.files);
  const statements = namedIn(source.root);
  const isImport = (node: PlainNode) =>
    node.type === 'import_statement' || /^(const|var|let)\s[^=]+=\s*require\(/.test(source.textOf(node));
  const end = statements.findIndex((node) => !isImport(node) && !/^(['"]use |#!)/.test(source.textOf(node)));
  const head = statements.slice(0, end < 0 ? undefined : end);
  const specifierOf = (node: PlainNode) =>
    source.textOf(descendants(node).findLast(({ type }) => type === 'string') ?? node).slice(1, -1);
  const known = head
    .filter(isImport)
    .find(
      (node) =>
        !/^import\s+type\b|\)\s*[.(]/.test(source.textOf(node)) && resolve(specifierOf(node), source.path) === from,
    );
  const last =
    known && namedIn(descendants(known).find(({ type }) => /^(named_imports|object_pattern)$/.test(type))).at(-1);
  if (last && last.type !== 'rest_pattern') return listing(name, last, source);

  const path = portablePath(dirname(source.path), from).replace(/^(?!\.\.\/)/, './');
  const stem = path.slice(0, -extname(path).length);
  const compiled = stem + extname(path).replace(/tsx?$/, 'js');
  // A file with no relative import of its own follows the other's.
  const ending = /['"]\.\.?\/[^'"]*?(\.[cm]?[jt]sx?)?['"]/.exec(source.text + (project.files.read(from) ?? ''));
  const needsEnding =
    /\.[cm][jt]s$/.test(path) || (ending ? ending[1] !== undefined : isModule(source) && /\.js$/.test(path));
  const specifier = ending?.[1]?.includes('t') ? path : needsEnding ? compiled : stem;
  const module = quoteOf(source) + specifier + quoteOf(source);
  const line =
    (isModule(source) ? `import { ${name} } from ${module}` : `const { ${name} } = require(${module})`) +
    semicolonOf(source);
  const previous = head.at(-1);
  if (!previous)
    return insertion(
      /^\s*\/\*\*/.test(source.text) ? 0 : lineStart(source.text, statements[0]?.start ?? 0),
      `${line}\n\n`,
    );
  return insertion(lineEnd(source.text, previous.end), `${isImport(previous) ? '\n' : '\n\n'}${line}`);
}
