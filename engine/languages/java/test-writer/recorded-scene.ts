import { lastLine, loadGrammar, type SyntaxNode } from '../../../syntax/grammar';
import type { LiveCall, Variation } from '../../recording';
import { marginOf, textOf } from '../../test-homes';
import { type RecordedWitness, type TestSubject, Unwritable } from '../../test-writer';
import { field, isCode, nameOf } from '../syntax/pieces';
import type { NewTest } from './add-test';
import type { Scene } from './scene';

/** The test that made the call, as far as that call, with the input that was varied. */
export async function recordedScene(
  subject: TestSubject,
  witness: RecordedWitness,
): Promise<{ scene: Scene } & Pick<NewTest, 'beside'>> {
  const { test, call, ordinal, variation } = witness;
  const { file, line } = test.definition ?? { file: test.file, line: 0 };
  const text = textOf(subject, file);
  const name = subject.function.split('.').at(-1);
  return (await loadGrammar('java')).read(text, (root) => {
    const method = root.descendantsOfType('method_declaration').find((each) => lastLine(each) >= line);
    const body = field(method, 'body');
    if (!call || !body || field(method, 'parameters')?.namedChildCount)
      throw new Unwritable('the test that made the call takes parameters');
    const calls = body
      .descendantsOfType(['method_invocation', 'object_creation_expression'])
      .filter((each) => (nameOf(each) || field(each, 'type')?.text) === name);
    const made = calls[ordinal];
    if (!made) throw new Unwritable(`the test calls ${name} only through other code`);
    const margin = marginOf(text.split('\n')[body.firstNamedChild?.startPosition.row ?? 0]);
    const earlier = body.namedChildren.filter(
      (each) => isCode(each) && each.endIndex <= made.startIndex && !/^(assert|verify)/.test(each.text),
    );
    const setup = earlier.flatMap((each) =>
      each.text.split('\n').map((own) => (own.startsWith(margin) ? own.slice(margin.length) : own)),
    );
    const list = field(made, 'arguments');
    const given = list?.namedChildren.filter(isCode) ?? [];
    const inputs = call.inputs[0]?.[0] === 'this' ? [field(made, 'object'), ...given] : given;
    const [varied, value] = [inputs[variation?.input ?? -1], variation && variedValue(call, variation)];
    const property = variation?.path[0];
    if (property)
      setup.push(`${variableIn(varied)}.set${property.charAt(0).toUpperCase()}${property.slice(1)}(${value});`);
    const texts = given.map((each) => (each === varied && !property ? value : each.text));
    const scene = {
      setup,
      call: `${text.slice(made.startIndex, list?.startIndex)}(${texts.join(', ')})`,
      isVoid: call.result === undefined,
      seen: inputs.flatMap((each) => (each?.type === 'identifier' ? each.text : [])),
    };
    return { scene, beside: { file, line } };
  });
}

function variableIn(node: SyntaxNode | undefined): string {
  if (node?.type !== 'identifier')
    throw new Unwritable('the varied input is a part of a value that the test has no name for');
  return node.text;
}

/** As the call received it. */
function variedValue({ inputs }: LiveCall, { input, path }: Variation): string {
  const whole = inputs[input]?.[1];
  const part =
    path.length === 1 && typeof whole === 'object' && !whole.shape
      ? new Map(whole.entries).get(path[0] ?? '')
      : path.length === 0 && whole;
  if (typeof part !== 'string') throw new Unwritable('the varied input lies inside a collection');
  return part.replace(/^BigDecimal/, 'new java.math.BigDecimal');
}
