import {
  atom,
  binds,
  type Code,
  notationOf,
  operandOf,
  opposite,
  type Printer,
  relation,
  type Test,
} from '../../oracle-notation';

export const pythonNotation = notationOf({
  hasUndefined: false,
  words: { and: 'and', or: 'or', not: 'not ', receiver: 'self', true: 'True', false: 'False' },
  size: (of, print) => `len(${print.operand(of)})`,
  total: (of, print) => `sum(map(len, ${print.operand(of)}))`,
  number: (text) => `float(${text})`,
  picture(of, print) {
    // A class of the project may well leave its fields out of its `repr`.
    const value = print.operand(of);
    return of.type.kind === 'object' && of.type.declaredIn ? `repr(vars(${value}))` : `repr(${value})`;
  },
  abs: 'abs',
  earlier: '_before',
  declares: (name, text) => `${name} = ${text}`,
  stop: '',
  test,
  conditional: (guard, consequent, alternative) => `${consequent} if ${guard} else ${alternative}`,
  asserts: (expression) => `assert ${expression}`,
  gives: (call, expected) => relation(`${operandOf(call)} ${expected === 'None' ? 'is' : '=='} ${expected}`),
  assertsThrow: (exception, call) => `with pytest.raises(${exception}):\n    ${call}`,
  onlyIf: (condition, statement) => `if ${condition}:\n${statement.replace(/^/gm, '    ')}`,
  call({ role, isStatic, owner, name, qualifiedName, parameters, isAsync }, receiver, values) {
    if (role === 'getter') return `${receiver}.${name}`;
    const callee = role === 'constructor' ? owner?.text : isStatic ? qualifiedName : `${receiver}.${name}`;
    const list = parameters.map((each, index) => {
      const prefixes = { rest: '*', 'keyword-rest': '**', keyword: `${each.name}=` };
      return `${each.passing ? prefixes[each.passing] : ''}${values[index]}`;
    });
    const call = `${callee}(${list.join(', ')})`;
    return isAsync ? `asyncio.run(${call})` : call;
  },
});

function test(condition: Test, negated: boolean, print: Printer): Code {
  const call = (text: string) => (negated ? print.negate(atom(text)) : atom(text));
  const is = negated ? 'is not' : 'is';
  switch (condition.node) {
    case 'holds':
      return call(print.target(condition.term));
    case 'compare': {
      const { left, right } = condition;
      const operator = negated ? opposite[condition.operator] : condition.operator;
      const identity = { '==': 'is', '!=': 'is not' }[operator as string];
      const written = (right.node === 'this' && identity) || operator;
      return relation(`${print.operand(left)} ${written} ${print.operand(right)}`);
    }
    case 'is': {
      const value = print.operand(condition.of);
      const equal = negated ? '!=' : '==';
      switch (condition.quality) {
        case 'empty':
          return relation(`len(${value}) ${equal} 0`);
        case 'blank':
          return relation(`${print.target(condition.of)}.strip() ${equal} ""`);
        case 'distinct':
          return call(`all(${print.target(condition.of)}.count(${print.fresh}) == 1 for ${print.fresh} in ${value})`);
        case 'lowercase':
        case 'uppercase':
          return relation(`${value} ${equal} ${print.target(condition.of)}.${condition.quality.slice(0, 5)}()`);
        case 'nan':
          return relation(`${value} ${negated ? '==' : '!='} ${value}`);
        case 'infinite':
          return relation(`abs(${value}) ${equal} float("inf")`);
        case 'finite': {
          const code = relation(`abs(${value}) < float("inf")`);
          return negated ? print.negate(code) : code;
        }
        default:
          return relation(`${value} ${is} None`);
      }
    }
    case 'instance': {
      const value = print.operand(condition.of);
      return call(
        condition.type.kind === 'function' ? `callable(${value})` : `isinstance(${value}, ${condition.type.text})`,
      );
    }
    case 'sorted': {
      const { of, by, descending, anyCase } = condition;
      const [whole, sign, later] = [print.target(of), descending ? '>=' : '<=', `${print.fresh}_next`];
      const [one, next] = [print.key(by, print.fresh), print.key(by, later)];
      const order = `${one} ${sign} ${next}${anyCase ? ` or ${one}.lower() ${sign} ${next}.lower()` : ''}`;
      return call(`all(${order} for ${print.fresh}, ${later} in zip(${whole}, ${whole}[1:]))`);
    }
    case 'contains': {
      const text = `${print.operand(condition.item)} ${negated ? 'not in' : 'in'} ${print.operand(condition.container)}`;
      return { text, binds: binds.comparison };
    }
    default: {
      const { over, keys, node, body } = condition;
      const values = over.type.kind === 'map' && !keys ? '.values()' : '';
      return call(`${node}(${print.body(body, print.fresh)} for ${print.fresh} in ${print.target(over)}${values})`);
    }
  }
}
