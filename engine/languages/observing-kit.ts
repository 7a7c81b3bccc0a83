import type { SyntaxNode } from '../syntax/grammar';
import type { Mutation } from './language';
import type { LineSpan } from './line-span';
import { replace } from './mutation-kit';
import type { Observation } from './observations';
import type { FunctionBody, Switch, TestCase } from './observing';
import { type Fact, type InventedWitness, type RecordedWitness, Unwritable } from './test-writer';
import { faultName } from './value-plans';

/** One value of a case, in a table of cases. */
export interface Cell {
  name: string;
  source: string;
  /** For a language that declares it. */
  type?: string;
}

const placeholder = /"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|(?<![\w$])\$(\w+)/g;
const outcomes = ['result', 'thrown', 'printed'];

export const isRecorded = (call: TestCase['call']): call is RecordedWitness => 'ordinal' in call;

const placeholdersIn = (expression: string): string[] =>
  [...expression.matchAll(placeholder)].flatMap(([, name]) => name ?? []);

/** The call as the witness of no difference. With `namesAll`, each argument gets a variable. */
export function witnessFor(observation: Observation, check: TestCase['check'], namesAll = false): InventedWitness {
  const mentioned =
    check.kind === 'ensures'
      ? Object.values(check.keys)
      : check.facts.flatMap(({ expression }) => placeholdersIn(expression)).filter((each) => !outcomes.includes(each));
  return {
    old: observation,
    new: observation,
    difference: { aspect: 'result', path: 'result', old: '', new: '' },
    parameters: [],
    named: namesAll ? (observation.details?.call?.arguments.map(({ key }) => key) ?? []) : mentioned,
  };
}

/** What a test asserts of its facts. A call that one fact alone needs stands in it, and is not `made` before. */
export function claimsOf(
  facts: Fact[],
  act: string,
  variableOf: (key: string) => string | undefined,
  mayInline = true,
): { claims: { actual: string; literal: string }[]; made: 'inline' | 'kept' | 'dropped' } {
  const uses = facts.flatMap(({ expression }) => placeholdersIn(expression)).filter((each) => each === 'result');
  const isInline = mayInline && facts.length === 1 && uses.length === 1;
  const claims = facts.map(({ expression, literal }) => {
    const actual = expression.replace(placeholder, (whole, name?: string) => {
      if (name === 'result' && isInline) return /^await /.test(act) && expression !== whole ? `(${act})` : act;
      const variable = name === undefined ? whole : variableOf(name);
      if (variable === undefined) throw new Unwritable(`the test has no name for ${name}`);
      return variable;
    });
    return { actual, literal };
  });
  return { claims, made: isInline ? 'inline' : uses.length > 0 ? 'kept' : 'dropped' };
}

/** Such a number came from arithmetic that another machine, or a harmless rewrite, may round otherwise. */
export const isInexact = (literal: string): boolean => /^-?\d+\.\d{10,}(e[-+]?\d+)?$/i.test(literal);

/**
 * Takes the declarations of the arguments out of a test's statements. `declaration` has the groups `name`, `source`
 * and perhaps `type`. Undefined if an argument needs more than that one statement.
 */
export function asRow(
  setup: string[],
  variables: (string | undefined)[],
  declaration: RegExp,
): { cells: Cell[]; rest: string[] } | undefined {
  const parsed = setup.map((line) => declaration.exec(line)?.groups);
  const rest = setup.filter((_, at) => !variables.includes(parsed[at]?.name ?? ''));
  const cells = variables.flatMap((variable): Cell[] => {
    const { name, source, type } = parsed.find((each) => each?.name === variable) ?? {};
    return name && source ? [{ name, source, type }] : [];
  });
  const declared = parsed.flatMap((each) => each?.name ?? []);
  const mentions = (code: string, names: string[]) =>
    (code.replace(placeholder, '').match(/(?<![\w$.])[\w$]+(?![\w$=:])/g) ?? []).some((word) => names.includes(word));
  const names = cells.map(({ name }) => name);
  const isTied = cells.some(({ source }) => mentions(source, declared)) || rest.some((line) => mentions(line, names));
  return cells.length === variables.length && !isTied && !names.includes('expected') ? { cells, rest } : undefined;
}

/** How a language with braces chooses among versions of a body. Each version has its lines to itself. */
export function switchedInBraces(choice: Switch, fault: string, write = (code: string) => code): string {
  if (typeof choice === 'string') return `\n${write(choice)}\n`;
  const [below, others] = [choice.below, choice.others].map((each) => switchedInBraces(each, fault, write));
  return `if (${fault} < ${choice.limit}) {${below}} else {${others}}`;
}

/** A value with a function in it is no plain constant. `either` writes a choice between two expressions. */
export function constantBody(
  span: LineSpan,
  value: SyntaxNode | null | undefined,
  rules: BreakageRules & { functions: string[] },
  either: (isBelow: string, below: string, others: string) => string,
): FunctionBody[] {
  if (!value || value.descendantsOfType(rules.functions).length > 0) return [];
  const switched = (choice: Switch): string =>
    typeof choice === 'string'
      ? `(${choice})`
      : `(${either(`${faultName} < ${choice.limit}`, switched(choice.below), switched(choice.others))})`;
  const breakages = breakagesIn([value], { ...rules, calls: [] });
  return [{ span, start: value.startIndex, end: value.endIndex, breakages, switched }];
}

/** The nodes that a language's breakages are made at. */
export interface BreakageRules {
  branches: string[];
  conditionOf(branch: SyntaxNode): SyntaxNode | null | undefined;
  truths: [string, string];
  texts: string[];
  /** What a `return` gives in place of its value. */
  nothing(value: SyntaxNode): string | undefined;
  calls: string[];
  /** What is left of a call that is forgotten: its one argument, or else its instance. */
  operandOf(call: SyntaxNode): SyntaxNode | null | undefined;
}

export function breakagesIn(statements: SyntaxNode[], rules: BreakageRules): Mutation[] {
  const all = (types: string[]) => statements.flatMap((each) => each.descendantsOfType(types));
  const returned = [
    ...all(['return_statement']).flatMap((each) => each.namedChildren.find(({ type }) => !/comment/.test(type)) ?? []),
    ...statements.filter(({ parent }) => parent?.type === 'arrow_function'),
  ];
  return [
    ...all(rules.branches)
      .flatMap((each) => rules.conditionOf(each) ?? [])
      .flatMap((condition) => rules.truths.map((truth) => replace(condition, truth, 0.8))),
    ...all(rules.texts)
      .filter(({ text }) => !/^\w*[bB]/.test(text))
      .map((text) => replace(text, /^\w*(""|''|``)$/.test(text.text) ? '"x"' : '""', 0.55)),
    ...returned.flatMap((value) => {
      const nothing = rules.nothing(value);
      return nothing ? replace(value, nothing, 0.65) : [];
    }),
    ...all(rules.calls).flatMap((call) => {
      const operand = !/^(expression|throw|raise)_statement$/.test(call.parent?.type ?? '') && rules.operandOf(call);
      return operand ? replace(call, operand.text, 0.45) : [];
    }),
  ];
}

/** The one argument of a call, or the instance of a call that has none. */
export function soleOperand(call: SyntaxNode, instance: SyntaxNode | null | undefined): SyntaxNode | undefined {
  const [first, ...others] = call.childForFieldName('arguments')?.namedChildren ?? [];
  const operand = first ?? instance;
  const isPlain = operand && /identifier|attribute|member_expression|field_access|call|invocation/.test(operand.type);
  return isPlain && others.length === 0 && !/^(self|cls|super\(\))$/.test(operand.text) ? operand : undefined;
}
