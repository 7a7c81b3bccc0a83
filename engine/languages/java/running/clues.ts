import { firstLine, lastLine, type SyntaxNode } from '../../../syntax/grammar';
import { isEffectByName } from '../../call-roles';
import type { Span } from '../../observations';
import { textsMatching } from '../../uses/matching-texts';
import type { ValuePlan } from '../../value-plans';
import { dottedName, field, isMethod, type Member, membersOf, nameOf, typeDeclarations } from '../syntax/pieces';
import { declaringTypes, parametersOf, variableOf } from '../syntax/variables';

/** What the code that a method can reach in its own file says of the values that it is given. */
export interface Clues {
  /** Every name in it. A getter counts as its property too. */
  words: Set<string>;
  variables: { name: string; type: string }[];
  /** By name: the names whose values go into it. */
  flows: Map<string, Set<string>>;
  /** The constants that names are compared with, or that are looked up in them. */
  tests: { words: string[]; value: ValuePlan; use: 'value' | 'length' | 'key' }[];
  literals: ValuePlan[];
  /** The parameters that nothing forbids to be null. */
  nullable: string[];
  /** The calls that are made for their effect. */
  commands: string[];
  /** By the name of a call: the exceptions that are caught around it. */
  caught: Record<string, string[]>;
  /** By dotted name, for all the file's methods. */
  methods: Map<string, { form: string; calls: Set<string> }>;
  classes: string[];
}

const literalTypes = /^(\w+_(integer|floating_point)_literal|string_literal|character_literal|null_literal)$/;
const testingCalls =
  /^(equals(IgnoreCase)?|contains\w*|startsWith|endsWith|indexOf|lastIndexOf|compareTo|split|replace|get\w*|isNull|nonNull)$/;

export const propertyOf = (name: string): string =>
  name.replace(/^(?:get|is)(\p{Lu})/u, (_, first: string) => first.toLowerCase());
const namesIn = (node: SyntaxNode | undefined) =>
  node?.descendantsOfType('identifier').map(({ text }) => propertyOf(text)) ?? [];

export const spanOf = (node: SyntaxNode): Span => ({
  startLine: firstLine(node),
  endLine: lastLine(node),
  startColumn: node.startPosition.column + 1,
  endColumn: node.endPosition.column + 1,
});

export function cluesOf(root: SyntaxNode, isTarget: (method: Member) => boolean): Clues {
  const members = membersOf(root);
  const parts = members
    .filter(({ node }) => !typeDeclarations.includes(node.type))
    .map((member) => ({ member, words: new Set(member.node.text.match(/[\p{L}_$][\p{L}\d_$]*/gu)) }));
  const reached = new Set(
    parts.filter(({ member }) =>
      isMethod(member) ? isTarget(member) || member.node.type !== 'method_declaration' : true,
    ),
  );
  for (const { words } of reached) for (const each of parts) if (words.has(nameOf(each.member.node))) reached.add(each);
  const nodes = [...reached].map(({ member }) => member.node);
  const all = (types: string | string[]) => nodes.flatMap((node) => node.descendantsOfType(types));
  const calls = all('method_invocation');
  const targets = members.filter((each) => isMethod(each) && isTarget(each));
  const flows = flowsIn(all([...declaringTypes, 'assignment_expression', 'lambda_expression']), calls, members);
  const constants = new Map(all('variable_declarator').map((each) => [nameOf(each), constantIn(field(each, 'value'))]));
  const constantOf = (node: SyntaxNode | undefined) =>
    constantIn(node) ?? (/^[A-Z_\d]+$/.test(node?.text ?? '') ? constants.get(node?.text ?? '') : undefined);
  const literals = nodes.flatMap((node) => literalsIn(node));
  return {
    words: new Set([...reached].flatMap(({ words }) => [...words, ...[...words].map(propertyOf)])),
    variables: [...all(declaringTypes).flatMap(variableOf), ...members.flatMap(parametersOf)].map(({ name, type }) => ({
      name,
      type,
    })),
    flows,
    tests: all(['binary_expression', 'method_invocation', 'switch_label']).flatMap((node) => testsIn(node, constantOf)),
    literals: [...new Map(literals.map((each) => [JSON.stringify(each), each])).values()],
    nullable: targets
      .flatMap(parametersOf)
      .flatMap(({ name, node }) => (/@(\w+\.)*No[nt]_?(Null|Blank|Empty)/i.test(node.text) ? [] : name)),
    commands: calls.flatMap((each) =>
      isEffectByName(nameOf(each), each.parent?.type === 'expression_statement') ? nameOf(each) : [],
    ),
    caught: caughtIn(all(['try_statement', 'try_with_resources_statement'])),
    methods: methodsIn(parts),
    classes: members.flatMap(({ node, owners }) => (owners.length === 0 ? nameOf(node) : [])),
  };
}

function methodsIn(parts: { member: Member; words: Set<string> }[]): Clues['methods'] {
  const methods: Clues['methods'] = new Map();
  for (const { member, words } of parts.filter((each) => isMethod(each.member))) {
    const { form = '', calls = [] } = methods.get(dottedName(member)) ?? {};
    methods.set(dottedName(member), {
      form: form + member.node.text.replace(/\s+/g, ''),
      calls: new Set([...calls, ...words]),
    });
  }
  return methods;
}

function literalsIn(node: SyntaxNode): ValuePlan[] {
  const types = [
    'decimal_integer_literal',
    'hex_integer_literal',
    'decimal_floating_point_literal',
    'string_literal',
    'character_literal',
  ];
  return node
    .descendantsOfType(types)
    .flatMap((each) => constantIn(each.parent?.type === 'unary_expression' ? each.parent : each) ?? []);
}

function constantIn(node: SyntaxNode | undefined): ValuePlan | undefined {
  if (!node) return undefined;
  if (node.text.startsWith('Pattern.compile('))
    return constantIn(field(node, 'arguments')?.firstNamedChild ?? undefined);
  const amount = /^(?:new BigDecimal|BigDecimal\.valueOf)\("?(-?[\d.]+)L?"?\)$/.exec(node.text)?.[1];
  if (amount) return { kind: 'float', value: Number(amount) };
  const bare = node.type === 'unary_expression' && node.text.startsWith('-') ? node.lastNamedChild : node;
  if (!bare || !literalTypes.test(bare.type)) return undefined;
  if (bare.type === 'null_literal') return { kind: 'none' };
  if (/^(string|character)/.test(bare.type)) {
    const value = bare.text
      .slice(1, -1)
      .replace(/\\(.)/g, (_, letter: string) => ({ n: '\n', t: '\t', r: '\r' })[letter] ?? letter);
    return value.length <= 80 ? { kind: 'str', value } : undefined;
  }
  const value =
    Number(bare.text.replace(bare.type.startsWith('hex') ? /_|l$/gi : /_|[ldf]$/gi, '')) * (bare === node ? 1 : -1);
  return Number.isFinite(value) ? { kind: bare.type.includes('integer') ? 'int' : 'float', value } : undefined;
}

function testsIn(
  node: SyntaxNode,
  constantOf: (node: SyntaxNode | undefined) => ValuePlan | undefined,
): Clues['tests'] {
  const isCall = node.type === 'method_invocation';
  if (isCall && /^match(es|er)$/.test(nameOf(node))) {
    const [object, given] = [field(node, 'object'), field(node, 'arguments')];
    const [pattern, subject] =
      nameOf(node) === 'matcher'
        ? [constantOf(object), given]
        : [constantOf(given?.firstNamedChild ?? undefined), object];
    const texts = pattern?.kind === 'str' ? textsMatching({ source: `^(?:${pattern.value})$`, flags: '' }) : [];
    return texts.map((value) => ({ words: namesIn(subject), value: { kind: 'str', value }, use: 'value' }));
  }
  if (
    isCall
      ? !testingCalls.test(nameOf(node))
      : node.type === 'binary_expression' && !/^[<>=!]=|^[<>]$/.test(field(node, 'operator')?.type ?? '')
  )
    return [];
  if (/^(isNull|nonNull)$/.test(nameOf(node)))
    return [{ words: namesIn(field(node, 'arguments')), value: { kind: 'none' }, use: 'value' }];
  const subject =
    node.type === 'switch_label' ? field(node.parent?.parent?.parent, 'condition') : field(node, 'object');
  const sides = [subject, ...((isCall ? field(node, 'arguments') : node)?.namedChildren ?? [])];
  const others = sides.filter((each) => each && !constantOf(each));
  const isLength = others.some((each) => /\.(size\(\)|length(\(\))?)$/.test(each?.text ?? ''));
  const use = isLength ? 'length' : /^(get\w*|containsKey)$/.test(nameOf(node)) ? 'key' : 'value';
  return sides
    .flatMap((each) => constantOf(each) ?? [])
    .map((value) => ({
      // It is the last thing read that may be null, and not all that leads to it.
      words: others.flatMap((each) =>
        value.kind === 'none'
          ? each?.type === 'method_invocation'
            ? [propertyOf(nameOf(each))]
            : namesIn(each).slice(-1)
          : namesIn(each),
      ),
      value,
      use,
    }));
}

function flowsIn(bindings: SyntaxNode[], calls: SyntaxNode[], members: Member[]): Clues['flows'] {
  const flows: Clues['flows'] = new Map();
  const add = (name: string | undefined, sources: string[]) =>
    name && flows.set(name, new Set([...(flows.get(name) ?? []), ...sources]));
  for (const node of bindings) {
    if (node.type === 'lambda_expression') {
      for (const name of namesIn(field(node, 'parameters')))
        add(name, namesIn(field(node.parent?.parent, 'object')).slice(0, 2));
    } else if (node.type === 'assignment_expression')
      add(namesIn(field(node, 'left'))[0], namesIn(field(node, 'right')));
    else add(nameOf(node), namesIn(field(node, 'value')));
  }
  const methods = new Map(members.filter(isMethod).map((each) => [nameOf(each.node), parametersOf(each)]));
  for (const call of calls) {
    for (const [at, { name }] of methods.get(nameOf(call))?.entries() ?? [])
      add(name, namesIn(field(call, 'arguments')?.namedChildren[at]));
  }
  return flows;
}

function caughtIn(tries: SyntaxNode[]): Clues['caught'] {
  const caught = new Map<string, string[]>();
  for (const node of tries) {
    const types = node.namedChildren
      .filter(({ type }) => type === 'catch_clause')
      .flatMap((each) => each.descendantsOfType('catch_type')[0]?.namedChildren.map(({ text }) => text) ?? []);
    for (const call of field(node, 'body')?.descendantsOfType('method_invocation') ?? [])
      caught.set(nameOf(call), [...new Set([...(caught.get(nameOf(call)) ?? []), ...types])]);
  }
  return Object.fromEntries(caught);
}
