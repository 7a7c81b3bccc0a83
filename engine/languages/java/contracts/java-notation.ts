import { atom, binds, type Code, notationOf, opposite, type Printer, relation, type Test } from '../../oracle-notation';
import type { Term } from '../../oracle-tree';

export const javaNotation = notationOf({
  hasUndefined: false,
  words: { and: '&&', or: '||', not: '!', receiver: 'this', true: 'true', false: 'false' },
  size,
  test,
  conditional: (guard, consequent, alternative) => `${guard} ? ${consequent} : ${alternative}`,
  asserts: (expression) => `assert ${expression};`,
  assertsThrow: (condition, exception, call) => `if (${condition}) assertThrows(${exception}.class, () -> ${call});`,
  call({ role, isStatic, owner, name }, receiver, values) {
    const callee = role === 'constructor' ? `new ${owner?.text}` : `${isStatic ? owner?.text : receiver}.${name}`;
    return `${callee}(${values.join(', ')})`;
  },
});

function size(of: Term, print: Printer): string {
  if (of.type.kind === 'array') return `${print.target(of)}.length`;
  return `${print.target(of)}.${of.type.kind === 'string' ? 'length' : 'size'}()`;
}

function test(condition: Test, negated: boolean, print: Printer): Code {
  const call = (text: string, flipped = negated) => (flipped ? print.negate(atom(text)) : atom(text));
  const equal = negated ? '!=' : '==';
  switch (condition.node) {
    case 'holds':
      return call(print.target(condition.term));
    case 'compare': {
      const { left, right } = condition;
      const operator = negated ? opposite[condition.operator] : condition.operator;
      const byValue = [left, right].every(({ node, type }) => type.nullable && node !== 'this');
      if (!byValue || (operator !== '==' && operator !== '!=')) {
        return relation(`${print.operand(left)} ${operator} ${print.operand(right)}`);
      }
      const method = left.type.kind === 'array' ? 'deepEquals' : 'equals';
      return call(`java.util.Objects.${method}(${print.operand(left)}, ${print.operand(right)})`, operator === '!=');
    }
    case 'is': {
      const { of, quality } = condition;
      if (quality === 'null' || quality === 'undefined') return relation(`${print.operand(of)} ${equal} null`);
      const text = `${print.target(of)}${of.type.name === 'String' ? '' : '.toString()'}`;
      if (quality === 'blank') return call(`${text}.trim().isEmpty()`);
      if (quality !== 'empty') {
        const method = { nan: 'isNaN', finite: 'isFinite', infinite: 'isInfinite' }[quality];
        return call(`Double.${method}(${print.operand(of)})`);
      }
      const counted = of.type.kind === 'array' || (of.type.kind === 'string' && of.type.name !== 'String');
      return counted ? relation(`${size(of, print)} ${equal} 0`) : call(`${print.target(of)}.isEmpty()`);
    }
    case 'instance': {
      const code = {
        text: `${print.operand(condition.of)} instanceof ${condition.type.text}`,
        binds: binds.comparison,
      };
      return negated ? print.negate(code) : code;
    }
    case 'contains': {
      const { container, item } = condition;
      const { kind, name } = container.type;
      const [whole, part] = [print.target(container), print.operand(item)];
      if (kind === 'string') return call(`${whole}${name === 'String' ? '' : '.toString()'}.contains(${part})`);
      if (kind !== 'array') return call(`${whole}.${kind === 'map' ? 'containsKey' : 'contains'}(${part})`);
      if (container.type.element?.nullable) return call(`java.util.Arrays.asList(${whole}).contains(${part})`);
      const left: Term = { node: 'element', type: container.type.element ?? item.type };
      return test(
        { node: 'any', over: container, body: { node: 'compare', operator: '==', left, right: item } },
        negated,
        print,
      );
    }
    default: {
      const { over, body, keys, node } = condition;
      const whole = print.target(over);
      const { kind, element } = over.type;
      let [stream, each] = [`${whole}.stream()`, print.fresh];
      if (kind === 'map') stream = `${whole}.${keys ? 'keySet' : 'values'}().stream()`;
      if (kind === 'array') stream = `java.util.Arrays.stream(${whole})`;
      // Java has no stream of these.
      if (kind === 'array' && /^(byte|short|char|float|boolean)$/.test(element?.name ?? '')) {
        [stream, each] = [`java.util.stream.IntStream.range(0, ${whole}.length)`, `${whole}[${print.fresh}]`];
      }
      return call(`${stream}.${node}Match(${print.fresh} -> ${print.body(body, each)})`);
    }
  }
}
