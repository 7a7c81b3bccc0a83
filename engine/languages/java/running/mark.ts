import { firstLine, lastLine, type SyntaxNode } from '../../../syntax/grammar';
import type { Statement } from '../../running';
import { headerLine, headerOf } from '../syntax/definitions';
import {
  allOf,
  blockTypes,
  dottedName,
  field,
  hasModifier,
  isCode,
  isMethod,
  isRead,
  loopTypes,
  type Member,
  membersOf,
  nameOf,
  type Piece,
  wordsOf,
} from '../syntax/pieces';
import { parametersOf, simpleType } from '../syntax/variables';
import { Insertions, trace } from './insertions';
import { ConditionMarks } from './mark-conditions';

interface MarkedStatement extends Omit<Statement, 'slots'> {
  words: string[];
  isHeader: boolean;
  throws: boolean;
  returns: boolean;
}

/** All that the probe needs to find and call a method. */
interface MarkedFunction {
  dotted: string;
  line: number;
  statement: number | undefined;
  /** As in class files: `Cart$Line`. */
  owner: string;
  name: string;
  isConstructor: boolean;
  types: string[];
  names: string[];
  /** What a test would call the instance. */
  receiver: string;
  /** By its text: what each statement runs under. */
  guarded: Record<string, string>;
}

export interface Marked extends Pick<ConditionMarks, 'conditions' | 'sites' | 'partStatements'> {
  text: string;
  statements: MarkedStatement[];
  functions: MarkedFunction[];
}

export interface Marking {
  /** `numbered`: it is in the outline. `over`: a run ends when it gets there. Default: every piece is `selected`. */
  standing?(piece: Piece, method: Member): 'selected' | 'numbered' | 'over' | undefined;
  /** Whether a piece is to tell the values that it comes to. */
  tells?(piece: Piece): boolean;
  /** The variables whose values it is to tell as it starts. */
  reads?(piece: Piece, method: Member): string[];
}

/** Makes the methods of a file report to the probe's `Trace`. They mean what they meant, and keep their lines. */
export function mark(root: SyntaxNode, text: string, marking: Marking = {}): Marked {
  const edits = new Insertions(text);
  const marks = new ConditionMarks(edits);
  const statements: MarkedStatement[] = [];
  const numbers = new Map<Piece | undefined, number>();
  const visit = (piece: Piece, method: Member, previous: Piece | undefined) => {
    const standing = marking.standing ? marking.standing(piece, method) : 'selected';
    const { node, parent } = piece;
    if (standing === 'over') return void putBefore(edits, piece, `${trace}.end(); `);
    if (standing) {
      const number = statements.length;
      const isHandler = node.type === 'catch_clause';
      const opened = piece.inner[0] && (field(node, 'body') ?? field(node, 'consequence'));
      statements.push({
        line: parent ? firstLine(node) : headerLine(node),
        endLine: opened && node.type !== 'do_statement' ? firstLine(opened) : lastLine(node),
        selected: standing === 'selected',
        role: isHandler ? 'handler' : parent && !parent.parent && numbers.has(parent) ? 'function' : 'body',
        parent: numbers.get(parent) ?? null,
        previous:
          isHandler || (node.type.startsWith('switch_') && node.type !== 'switch_expression')
            ? null
            : (numbers.get(previous) ?? null),
        words: wordsOf(piece),
        isHeader: !parent,
        throws: piece.own.some(({ type }) => type === 'throw_statement'),
        returns: node.type === 'return_statement',
      });
      numbers.set(piece, number);
      markPiece(edits, piece, number, marking.tells?.(piece) ? (marking.reads?.(piece, method) ?? []) : undefined);
      marks.mark(piece, number);
      if (piece.witness) edits.wrap(piece.witness, `${trace}.see(${-number - 1}, `, ')');
    }
    for (const loop of piece.own.filter(({ type }) => loopTypes.includes(type))) {
      const body = field(loop, 'body');
      if (body?.type === 'block') edits.insert(body.startIndex + 1, `${trace}.tick(); `);
      else if (body) edits.wrap(body, `{ ${trace}.tick(); `, ' }');
    }
    for (const [at, each] of piece.inner.entries()) {
      const before = piece.inner[at - 1];
      visit(
        each,
        method,
        before?.block === each.block && blockTypes.includes(each.node.parent?.type ?? '') ? before : undefined,
      );
    }
  };
  const functions = membersOf(root)
    .filter(isMethod)
    .map((method) => {
      const header = headerOf(method.node);
      visit(header, method, undefined);
      return describe(method, header, numbers.get(header));
    });
  const { conditions, sites, partStatements } = marks;
  return { text: edits.toString(), statements, functions, conditions, sites, partStatements };
}

function describe(method: Member, header: Piece, statement: number | undefined): MarkedFunction {
  const { node, owners } = method;
  const parameters = parametersOf(method);
  const names = parameters.map(({ name }) => name);
  const own = nameOf(owners.at(-1)).replace(/^\p{Lu}+/u, (start) => start.toLowerCase());
  const isLocked = (piece: Piece | undefined): boolean =>
    piece ? piece.node.type === 'synchronized_statement' || isLocked(piece.parent) : hasModifier(node, 'synchronized');
  const plain = allOf(header).filter(({ inner, parent }) => parent && inner.length === 0);
  return {
    dotted: dottedName(method),
    line: headerLine(node),
    statement,
    owner: owners.map(nameOf).join('$'),
    name: nameOf(node),
    isConstructor: node.type !== 'method_declaration',
    types: parameters.map(({ type }) => simpleType(type)),
    names,
    receiver: names.includes(own) || /^(result|calls|case|default|package|switch|class)$/.test(own) ? 'subject' : own,
    guarded: Object.fromEntries(plain.map((each) => [each.node.text, isLocked(each) ? 'a lock' : ''])),
  };
}

/** With `reads`, it also tells the values that it comes to. */
function markPiece(edits: Insertions, piece: Piece, number: number, reads: string[] | undefined): void {
  const { node } = piece;
  const note = (kind: string, name: string) =>
    ` ${trace}.note(${number}, "${kind}", ${JSON.stringify(name)}, ${name});`;
  const caught = node.type === 'catch_clause' ? `${trace}.caught(${nameOf(node.namedChildren.find(isCode))}); ` : '';
  const start = `${caught}${trace}.at(${number});${(reads ?? []).map((name) => note('read', name)).join('')} `;
  putBefore(
    edits,
    piece,
    start,
    reads
      ? assignedBy(piece)
          .map((name) => note('value', name))
          .join('')
      : '',
  );
  if (reads && node.type === 'return_statement') edits.wrap(node, 'try { ', ` } finally { ${trace}.left(${number}); }`);
}

/** Those targets that can be read again with no effect. */
function assignedBy({ node, own }: Piece): string[] {
  if (node.type === 'local_variable_declaration')
    return node.childrenForFieldName('declarator').flatMap((each) => (field(each, 'value') ? nameOf(each) : []));
  const action = node.type === 'expression_statement' ? own[1] : undefined;
  const target =
    action?.type === 'update_expression'
      ? action.firstNamedChild
      : action?.type === 'assignment_expression' && field(action, 'left');
  return target && /^[\p{L}\d_$.[\]]+$/u.test(target.text) ? [target.text] : [];
}

function putBefore(edits: Insertions, { node, parent, witness }: Piece, code: string, after = ''): void {
  const holder = node.parent?.type ?? '';
  const body = !parent || node.type === 'catch_clause' ? field(node, 'body') : undefined;
  if (body) {
    const first = body.namedChildren.find(isCode);
    edits.insert(first?.type === 'explicit_constructor_invocation' ? first.endIndex : body.startIndex + 1, code);
  } else if (node.type === 'explicit_constructor_invocation') edits.insert(node.endIndex, code);
  else if (node.type === 'switch_block_statement_group')
    edits.insert(node.children.findLast(({ type }) => type === ':')?.endIndex ?? 0, code);
  else if (node.type === 'switch_rule') putInRule(edits, node, code);
  else if (holder === 'lambda_expression') {
    if (!witness) edits.wrap(node, `{ ${code}return `, '; }');
  } else if (blockTypes.includes(holder)) edits.wrap(node, code, after);
  else edits.wrap(node, `{ ${code}`, `${after} }`);
}

function putInRule(edits: Insertions, rule: SyntaxNode, code: string): void {
  const body = rule.namedChildren.findLast(isCode);
  const holder = rule.parent?.parent?.parent;
  const isStatement =
    blockTypes.includes(holder?.type ?? '') ||
    (/^(expression|labeled|if|while|\w*for|do)_statement$/.test(holder?.type ?? '') &&
      holder?.parent?.type !== 'switch_rule' &&
      field(holder, 'value')?.id !== rule.parent?.parent?.id);
  if (body?.type === 'block') edits.insert(body.startIndex + 1, code);
  else if (body) edits.wrap(body, `{ ${code}${isStatement || body.type === 'throw_statement' ? '' : 'yield '}`, ' }');
}

/** The names whose values a piece reads. */
export const namesReadBy = ({ own }: Piece): string[] => [
  ...new Set(
    own.flatMap((each) =>
      each.type === 'identifier' && (isRead(each) || /^(update|assignment)_expression$/.test(each.parent?.type ?? ''))
        ? each.text
        : [],
    ),
  ),
];
