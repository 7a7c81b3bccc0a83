import { parseExpression } from '@babel/parser';
import type { ValuePlan } from '../../../../engine/languages/value-plans';
import { keyOf, type Node } from '../source/ast';

const constants: Record<string, unknown> = { undefined, NaN: Number.NaN, Infinity: Number.POSITIVE_INFINITY };

export const numberPlan = (value: number): ValuePlan =>
  Number.isFinite(value)
    ? { kind: Number.isInteger(value) ? 'int' : 'float', value }
    : { kind: 'literal', text: String(value) };

/** Throws for anything but a literal. Nothing in the text is run. */
export const readLiteral = (text: string): unknown => (text === 'null' ? null : evaluate(parseExpression(text)));

export function isLiteral(text: string): boolean {
  try {
    readLiteral(text);
    return true;
  } catch {
    return false;
  }
}

function evaluate(node: Node | null): unknown {
  switch (node?.type) {
    case 'StringLiteral':
    case 'NumericLiteral':
    case 'BooleanLiteral':
      return node.value;
    case 'NullLiteral':
      return null;
    case 'BigIntLiteral':
      return BigInt(node.value);
    case 'RegExpLiteral':
      return new RegExp(node.pattern, node.flags);
    case 'ArrayExpression':
      return node.elements.map(evaluate);
    case 'ObjectExpression':
      return Object.fromEntries(
        node.properties.map((each) => [
          keyOf(each) ?? evaluate(null),
          evaluate(each.type === 'ObjectProperty' ? each.value : null),
        ]),
      );
    case 'TemplateLiteral':
      if (node.expressions.length === 0) return node.quasis[0]?.value.cooked;
      break;
    case 'Identifier':
      if (Object.hasOwn(constants, node.name)) return constants[node.name];
      break;
    case 'UnaryExpression':
      if (node.operator === '-') return -(evaluate(node.argument) as number);
  }
  throw new SyntaxError('That is no literal.');
}
