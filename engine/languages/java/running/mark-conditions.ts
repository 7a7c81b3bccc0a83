import { firstLine, type SyntaxNode } from '../../../syntax/grammar';
import type { Test } from '../../running';
import { field, isCode, nameOf, type Piece } from '../syntax/pieces';
import { type Insertions, trace } from './insertions';

/** A comparison of two things that may be numbers. */
interface Site {
  line: number;
  statement: number;
  isOrdering: boolean;
}

const comparisons = ['<', '<=', '>', '>=', '==', '!='];
const neverNumbers = /^(null_literal|true|false|string_literal|class_literal)$/;
const operatorOf = (node: SyntaxNode) => field(node, 'operator')?.type ?? '';

/** Makes each part of a condition say how it came out, and each comparison what it compared. */
export class ConditionMarks {
  readonly conditions: { statement: number; test: Test; arms?: string }[] = [];
  readonly sites: Site[] = [];
  /** By part. */
  readonly partStatements: number[] = [];

  constructor(private readonly edits: Insertions) {}

  mark({ own }: Piece, statement: number): void {
    const taken = new Set<number>();
    const wraps = new Map<number, [before: string, after: string][]>();
    const wrap = ({ id }: SyntaxNode, before: string, after: string) =>
      wraps.set(id, [...(wraps.get(id) ?? []), [before, after]]);
    const testOf = (node: SyntaxNode): Test | undefined => {
      taken.add(node.id);
      const operator = operatorOf(node);
      const operands = node.namedChildren.filter(isCode);
      if (node.type === 'parenthesized_expression') return operands[0] && testOf(operands[0]);
      const join = ({ '&&': 'and', '||': 'or', '!': 'not' } as const)[operator as '!'];
      if (join) return { join, of: operands.flatMap((each) => testOf(each) ?? []) };
      if (node.type === 'true' || node.type === 'false') return undefined;
      const part = this.partStatements.push(statement) - 1;
      const binds =
        node.type === 'instanceof_expression' &&
        node.namedChildren.filter(isCode).length + Number(Boolean(field(node, 'pattern'))) > 2;
      if (binds) wrap(node, `(${trace}.tries(${part}) && `, ` && ${trace}.holds(${part}))`);
      else wrap(node, `${trace}.part(${part}, `, ')');
      return { part, text: node.text.replace(/\s+/g, ' ') };
    };
    for (const node of own) {
      const isDecision =
        node.type === 'instanceof_expression' || ['&&', '||', ...comparisons].includes(operatorOf(node));
      const decides = /^(if|while|do|for)_statement$|^ternary_expression$/.test(node.type);
      const condition = decides ? field(node, 'condition') : isDecision && !taken.has(node.id) ? node : undefined;
      const test = condition && testOf(condition);
      const arms =
        node.type === 'ternary_expression'
          ? `${field(node, 'consequence')?.text} : ${field(node, 'alternative')?.text}`
          : undefined;
      if (test) this.conditions.push({ statement, test, arms });
      const sides = sidesOf(node);
      if (sides) {
        const site =
          this.sites.push({ line: firstLine(node), statement, isOrdering: !operatorOf(node).match(/^[=!]=/) }) - 1;
        for (const [at, side] of sides.entries()) wrap(side, `${trace}.see(${2 * site + at}, `, ')');
      }
      for (const [before, after] of wraps.get(node.id) ?? []) this.edits.wrap(node, before, after);
    }
  }
}

/** In `a.compareTo(b) > 0`, it is `a` and `b` that say how far the comparison is from tipping. */
function sidesOf(node: SyntaxNode): SyntaxNode[] | undefined {
  const [left, right] = [field(node, 'left'), field(node, 'right')];
  if (!comparisons.includes(operatorOf(node)) || !left || !right) return undefined;
  const [object, other] = [field(left, 'object'), field(left, 'arguments')?.namedChildren.filter(isCode)];
  if (nameOf(left) === 'compareTo' && right.text === '0' && other?.length === 1 && object && object.type !== 'super')
    return other[0]?.type === 'null_literal' ? undefined : [object, ...other];
  return [left, right].some(({ type }) => neverNumbers.test(type)) ? undefined : [left, right];
}
