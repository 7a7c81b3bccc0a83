import { atom, binds, type Code, notationOf, opposite, type Printer, relation, type Test } from '../../oracle-notation';
import type { Term } from '../../oracle-tree';

export const javaNotation = notationOf({
  hasUndefined: false,
  words: { and: '&&', or: '||', not: '!', receiver: 'this', true: 'true', false: 'false' },
  size,
  total(of, print) {
    const part = print.key(
      { node: 'size', of: { node: 'element', type: of.type.element ?? of.type }, type: of.type },
      print.fresh,
    );
    return `${streamOf(of, print)}.mapToInt(${print.fresh} -> ${part}).sum()`;
  },
  number: (text) => `Double.parseDouble(${text})`,
  picture(of, print) {
    if (of.type.kind !== 'array') return `String.valueOf(${print.operand(of)})`;
    return `java.util.Arrays.${of.type.element?.kind === 'array' ? 'deepToString' : 'toString'}(${print.operand(of)})`;
  },
  abs: 'Math.abs',
  earlier: 'Before',
  declares: (name, text) => `String ${name} = ${text};`,
  stop: ';',
  test,
  conditional: (guard, consequent, alternative) => `${guard} ? ${consequent} : ${alternative}`,
  asserts: (expression) => `assert ${expression};`,
  gives(call, expected) {
    if (expected.startsWith('"')) return atom(`${expected}.equals(${call})`);
    return expected === 'NaN' ? atom(`Double.isNaN(${call})`) : relation(`${call} == ${expected}`);
  },
  assertsThrow: (exception, call) => `assertThrows(${exception}.class, () -> ${call});`,
  onlyIf: (condition, statement) => `if (${condition}) ${statement}`,
  call({ role, isStatic, owner, name }, receiver, values) {
    const callee = role === 'constructor' ? `new ${owner?.text}` : `${isStatic ? owner?.text : receiver}.${name}`;
    return `${callee}(${values.join(', ')})`;
  },
});

function size(of: Term, print: Printer): string {
  if (of.type.kind === 'array') return `${print.target(of)}.length`;
  return `${print.target(of)}.${of.type.kind === 'string' ? 'length' : 'size'}()`;
}

const streamOf = (of: Term, print: Printer): string =>
  of.type.kind === 'array' ? `java.util.Arrays.stream(${print.target(of)})` : `${print.target(of)}.stream()`;

const placesOf = (from: number, of: Term, print: Printer): string =>
  `java.util.stream.IntStream.range(${from}, ${size(of, print)})`;

const elementAt = (of: Term, place: string, print: Printer): string =>
  print.target(of) + (of.type.kind === 'array' ? `[${place}]` : `.get(${place})`);

function sorted({ of, by, descending, anyCase }: Test & { node: 'sorted' }, print: Printer): string {
  const [one, next] = [`${print.fresh} - 1`, print.fresh].map((place) => print.key(by, elementAt(of, place, print)));
  const [sign, type] = [descending ? '>=' : '<=', by?.type ?? of.type.element];
  const methods = anyCase ? ['compareTo', 'compareToIgnoreCase'] : ['compareTo'];
  const order = type?.nullable
    ? methods.map((method) => `${one}.${method}(${next}) ${sign} 0`).join(' || ')
    : `${one} ${sign} ${next}`;
  return `${placesOf(1, of, print)}.allMatch(${print.fresh} -> ${order})`;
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
      if (quality === 'lowercase') return call(`${text}.equals(${text}.toLowerCase())`);
      if (quality === 'uppercase') return call(`${text}.equals(${text}.toUpperCase())`);
      if (quality === 'distinct') {
        const elements = `${placesOf(0, of, print)}.mapToObj(${print.fresh} -> ${elementAt(of, print.fresh, print)})`;
        return relation(`${elements}.distinct().count() ${equal} ${size(of, print)}`);
      }
      if (quality !== 'empty') {
        const method = { nan: 'isNaN', finite: 'isFinite', infinite: 'isInfinite' }[quality];
        return call(`Double.${method}(${print.operand(of)})`);
      }
      const counted = of.type.kind === 'array' || (of.type.kind === 'string' && of.type.name !== 'String');
      return counted ? relation(`${size(of, print)} ${equal} 0`) : call(`${print.target(of)}.isEmpty()`);
    }
    case 'sorted':
      return call(sorted(condition, print));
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
      let [stream, each] = [streamOf(over, print), print.fresh];
      if (kind === 'map') stream = `${whole}.${keys ? 'keySet' : 'values'}().stream()`;
      // Java has no stream of these.
      if (kind === 'array' && /^(byte|short|char|float|boolean)$/.test(element?.name ?? '')) {
        [stream, each] = [placesOf(0, over, print), elementAt(over, print.fresh, print)];
      }
      return call(`${stream}.${node}Match(${print.fresh} -> ${print.body(body, each)})`);
    }
  }
}
