import type { Notation } from '../../contracts';
import {
  atom,
  type Code,
  notationOf,
  operandOf,
  opposite,
  type Printer,
  relation,
  type Test,
} from '../../oracle-notation';
import type { Term } from '../../oracle-tree';

const primitives = ['string', 'number', 'boolean', 'function', 'symbol', 'bigint', 'object'];

export const scriptNotation = (typed: boolean): Notation =>
  notationOf({
    hasUndefined: true,
    words: { and: '&&', or: '||', not: '!', receiver: 'this', true: 'true', false: 'false' },
    assumePresent: typed ? '!' : undefined,
    size,
    total: (of, print) => `${print.target(of)}.flat().length`,
    number: (text) => `Number(${text})`,
    picture: (of, print) =>
      `JSON.stringify(${of.type.kind === 'set' || of.type.kind === 'map' ? `[...${print.target(of)}]` : print.operand(of)})`,
    abs: 'Math.abs',
    earlier: 'Before',
    declares: (name, text) => `const ${name} = ${text};`,
    stop: ';',
    test,
    conditional: (guard, consequent, alternative) => `${guard} ? ${consequent} : ${alternative}`,
    asserts: (expression) => `assert.ok(${expression});`,
    gives(call, expected) {
      if (expected === 'NaN') return atom(`Number.isNaN(${call})`);
      const isWhole = /^[[{]/.test(expected);
      return relation(
        isWhole ? `JSON.stringify(${call}) === JSON.stringify(${expected})` : `${operandOf(call)} === ${expected}`,
      );
    },
    assertsThrow: (exception, call) =>
      call.startsWith('await ')
        ? `await assert.rejects(async () => ${call}, ${exception});`
        : `assert.throws(() => ${call}, ${exception});`,
    onlyIf: (condition, statement) => `if (${condition}) ${statement}`,
    call({ role, isStatic, isAsync, owner, name, qualifiedName, parameters }, receiver, values) {
      if (role === 'getter') return `${receiver}.${name}`;
      const callee = role === 'constructor' ? `new ${owner?.text}` : isStatic ? qualifiedName : `${receiver}.${name}`;
      const list = values.map((value, index) => (parameters[index]?.passing === 'rest' ? `...${value}` : value));
      return `${isAsync ? 'await ' : ''}${callee}(${list.join(', ')})`;
    },
  });

const size = (of: Term, print: Printer): string =>
  `${print.target(of)}.${of.type.kind === 'set' || of.type.kind === 'map' ? 'size' : 'length'}`;

function test(condition: Test, negated: boolean, print: Printer): Code {
  const call = (text: string) => (negated ? print.negate(atom(text)) : atom(text));
  const present = (term: Term) => (term.type.optional ? print.target(term) : print.operand(term));
  const equal = negated ? '!==' : '===';
  switch (condition.node) {
    case 'holds':
      return call(print.operand(condition.term));
    case 'compare': {
      const { left, right } = condition;
      const operator = negated ? opposite[condition.operator] : condition.operator;
      return operator === '==' || operator === '!='
        ? relation(`${print.operand(left)} ${operator}= ${print.operand(right)}`)
        : relation(`${present(left)} ${operator} ${present(right)}`);
    }
    case 'is': {
      const { of, quality } = condition;
      switch (quality) {
        case 'empty':
          return relation(`${size(of, print)} ${equal} 0`);
        case 'blank':
          return relation(`${print.target(of)}.trim() ${equal} ""`);
        case 'distinct':
          return relation(`new Set(${present(of)}).size ${equal} ${size(of, print)}`);
        case 'lowercase':
          return relation(`${print.operand(of)} ${equal} ${print.target(of)}.toLowerCase()`);
        case 'uppercase':
          return relation(`${print.operand(of)} ${equal} ${print.target(of)}.toUpperCase()`);
        case 'nan':
          return call(`Number.isNaN(${print.operand(of)})`);
        case 'finite':
          return call(`Number.isFinite(${print.operand(of)})`);
        case 'infinite':
          return relation(`Math.abs(${present(of)}) ${equal} Infinity`);
        default:
          return relation(`${print.operand(of)} ${equal} ${quality}`);
      }
    }
    case 'instance': {
      const [value, { text }] = [print.operand(condition.of), condition.type];
      if (primitives.includes(text)) return relation(`typeof ${value} ${equal} "${text}"`);
      if (text === 'integer') return call(`Number.isInteger(${value})`);
      if (text === 'Array') return call(`Array.isArray(${value})`);
      const code = relation(`${value} instanceof ${text}`);
      return negated ? print.negate(code) : code;
    }
    case 'sorted': {
      const { of, by, descending, anyCase } = condition;
      const [whole, sign] = [print.target(of), descending ? '>=' : '<='];
      const [one, next] = [print.key(by, `${whole}[at]${print.assumePresent}`), print.key(by, print.fresh)];
      const order = `${one} ${sign} ${next}${anyCase ? ` || ${one}.localeCompare(${next}) ${sign} 0` : ''}`;
      return call(`${whole}.slice(1).every((${print.fresh}, at) => ${order})`);
    }
    case 'contains': {
      const { container, item } = condition;
      const { kind } = container.type;
      return call(
        `${print.target(container)}.${kind === 'set' || kind === 'map' ? 'has' : 'includes'}(${present(item)})`,
      );
    }
    default: {
      const { over, keys, node, body } = condition;
      const { kind } = over.type;
      const source = print.target(over) + (kind === 'map' ? `.${keys ? 'keys' : 'values'}()` : '');
      // Spreading also gives the elements of an untyped value a type, which strict mode asks for.
      const array = kind === 'map' || kind === 'set' || kind === 'unknown' ? `[...${source}]` : source;
      return call(
        `${array}.${node === 'any' ? 'some' : 'every'}((${print.fresh}) => ${print.body(body, print.fresh)})`,
      );
    }
  }
}
