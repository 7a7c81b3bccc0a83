import { randomUUID } from 'node:crypto';
import { basename } from 'node:path';
import { firstLine, type Grammar, loadGrammar, type SyntaxNode } from '../../../syntax/grammar';
import type { Recording } from '../../recording';
import type { CompileError } from '../build/compiler';
import { cluesOf } from '../running/clues';
import { Insertions } from '../running/insertions';
import { type Marked, type Marking, mark, namesReadBy } from '../running/mark';
import { field, hasModifier, isCode, isMethod, type Member, membersOf, modifiersOf, nameOf } from '../syntax/pieces';
import { localsAt, parametersOf, simpleType } from '../syntax/variables';
import type { Layers } from './layers';

const boundary = 'inquest.hooks.Boundary';

export interface RecordedVersion {
  file: string;
  errors: CompileError[];
  /** What probes/java/testing/Boundaries.java needs to know. Each `loading` starts with new static state. */
  request: object;
}

/** Compiles an overlay whose recorded methods report what they are handed and what they give. */
export async function recordedVersion(
  layers: Layers,
  overlay: ReadonlyMap<string, string>,
  recording: Recording,
): Promise<RecordedVersion> {
  const { file } = recording;
  const { text, facts } = forRecording(await loadGrammar('java'), overlay.get(file) ?? '', recording);
  const { folder, errors } = await layers.of(
    new Map([...overlay].filter(([path]) => path.endsWith('.java'))).set(file, text),
  );
  return { file, errors, request: { ...facts, fileName: basename(file), classes: folder, loading: randomUUID() } };
}

function forRecording(grammar: Grammar, text: string, recording: Recording): { text: string; facts: object } {
  const { marked, commands } = grammar.read(text, (root) => ({
    marked: mark(root, text, tracing(recording)),
    commands: cluesOf(root, () => true).commands,
  }));
  const edits = new Insertions(marked.text);
  grammar.read(marked.text, (root) => {
    const methods = membersOf(root).filter(
      (each) => isMethod(each) && each.node.type !== 'compact_constructor_declaration',
    );
    for (const [watch, { startLine }] of recording.functions.entries()) {
      const at = methods.findIndex(({ node }) => firstLine(node) === startLine);
      for (const method of at < 0 ? [] : methods.splice(at, 1)) addBoundary(edits, method, watch);
    }
  });
  const statements = marked.statements.map(({ words: _, ...rest }) => rest);
  const goals = goalsOf(marked, recording.changedLines);
  return { text: edits.toString(), facts: { statements, goals, commands, isTraced: Boolean(recording.traced) } };
}

function tracing({ traced }: Recording): Marking {
  if (!traced) return {};
  const isTraced = (node: SyntaxNode) => traced.startLine <= firstLine(node) && firstLine(node) <= traced.endLine;
  return {
    standing: ({ node, parent }) => (parent && isTraced(node) ? 'selected' : 'numbered'),
    tells: ({ node, parent }) => Boolean(parent) && isTraced(node),
    reads(piece, method) {
      // The compiler refuses to read a variable that may have no value yet.
      const locals = localsAt(piece.node).filter(
        ({ node, value }) => !isTraced(node) && (value || node.type.endsWith('parameter')),
      );
      const given = [...parametersOf(method), ...locals].map(({ name }) => name);
      return namesReadBy(piece).filter((name) => given.includes(name));
    },
  };
}

/** Each changed statement, each part of its conditions both ways, and each of its orderings at its bound. */
function goalsOf({ statements, partStatements, sites }: Marked, changedLines: number[]): object[] {
  return statements.flatMap(({ line }, statement) => {
    const ways = partStatements.flatMap((each, part) => (each === statement ? [2 * part, 2 * part + 1] : []));
    const orderings = sites.flatMap((each, site) => (each.statement === statement && each.isOrdering ? site : []));
    const goals = [
      { line, statement },
      ...ways.map((way) => ({ line, way })),
      ...orderings.map((site) => ({ line, site })),
    ];
    return changedLines.includes(line) ? goals : [];
  });
}

function addBoundary(edits: Insertions, method: Member, watch: number): void {
  const { node, owners } = method;
  const body = field(node, 'body');
  if (!body) return;
  const isConstructor = node.type === 'constructor_declaration';
  const inputs = parametersOf(method).map(({ name, type, node: declaration }) => {
    // A framework may go by the name of an annotated parameter, and `super` is called before anything can be put.
    if (isConstructor || modifiersOf(declaration)?.text.includes('@')) return `call$.given("${name}", ${name}, null);`;
    edits.wrap(field(declaration, 'name') ?? declaration, '', '$given');
    const known = /^[A-Z]\d?(\[|$)/.test(simpleType(type)) ? 'Object' : type.replace(/<.*>/, '');
    return `${type} ${name} = call$.given("${name}", ${name}$given, ${known}.class);`;
  });
  const receiver = isConstructor || hasModifier(node, 'static') ? [] : ['call$.given("this", this, null);'];
  const first = body.namedChildren.find(isCode);
  const start = `${boundary} call$ = ${boundary}.enter(${watch}, ${nameOf(owners.at(-1))}.class);`;
  edits.insert(
    first?.type === 'explicit_constructor_invocation' ? first.endIndex : body.startIndex + 1,
    [start, ...receiver, ...inputs, 'call$.begin(); try { '].join(' '),
  );
  const result = [field(node, 'type'), field(node, 'dimensions')]
    .map((each) => each?.text.replace(/\s+/g, ' ') ?? '')
    .join('');
  for (const statement of body.descendantsOfType('return_statement')) {
    if (!statement.namedChildren.some(isCode) || functionAround(statement)?.id !== node.id || !statement.firstChild)
      continue;
    edits.replace(statement.firstChild, `{ ${result} result$ =`);
    edits.wrap(statement, '', ' call$.gives(result$); return result$; }');
  }
  const givesSelf = isConstructor ? 'call$.gives(this); ' : '';
  const end = ` } catch (Throwable error$) { call$.raised(error$); throw error$; } finally { ${givesSelf}call$.leave(); } `;
  edits.wrap({ startIndex: body.endIndex - 1, endIndex: body.endIndex }, end);
}

const functionAround = ({ parent }: SyntaxNode): SyntaxNode | undefined =>
  !parent || /^(lambda_expression|method_declaration|constructor_declaration)$/.test(parent.type)
    ? (parent ?? undefined)
    : functionAround(parent);
