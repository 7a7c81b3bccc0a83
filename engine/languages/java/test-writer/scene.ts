import { surveyMark } from '../../survey-mark';
import type { Expected, Fact } from '../../test-writer';
import type { JUnit } from './test-file';

/** How a test comes to a witness's call, and what it can look at afterwards. */
export interface Scene {
  setup: string[];
  call: string;
  isVoid: boolean;
  seen: string[];
}

/** Of the types that a run named, those that a test in this package has to import. */
export function neededBy({ setup, call }: Scene, types: string[], packageName: string): string[] {
  const text = [...setup, call].join('\n');
  return types.filter(
    (type) => type.replace(/\.[^.]+$/, '') !== packageName && text.includes(type.replace(/^.*\./, '')),
  );
}

export function statementsFor(scene: Scene, expected: Expected | 'survey', junit: JUnit): string[] {
  const { setup, call, isVoid, seen } = scene;
  if (expected === 'survey') {
    const survey = `new inquest.hooks.Survey(() -> ${isVoid ? `{ ${call}; return inquest.hooks.Survey.class; }` : call})`;
    const looks = seen.map((each) => `.see(${JSON.stringify(each)}, () -> ${each})`).join('');
    return [...setup, `${survey}${looks}.report(${JSON.stringify(surveyMark)});`];
  }
  const { error, fact } = expected;
  if (fact?.expression.includes('$result'))
    return [...setup, ...asserting({ ...fact, expression: fact.expression.replace('$result', () => call) }, junit)];
  const readsError = fact?.expression.includes('$thrown') ?? false;
  const acting = error ? throwing(error.type, call, junit, readsError) : [`${call};`];
  if (fact?.expression !== '$printed')
    return [
      ...setup,
      ...acting,
      ...(fact ? asserting({ ...fact, expression: fact.expression.replace('$', '') }, junit) : []),
    ];
  return [
    ...setup,
    'java.io.PrintStream console = System.out;',
    'java.io.ByteArrayOutputStream printed = new java.io.ByteArrayOutputStream();',
    'System.setOut(new java.io.PrintStream(printed, true));',
    'try {',
    ...acting.map((line) => `    ${line}`),
    '} finally {',
    '    System.setOut(console);',
    '}',
    ...asserting({ ...fact, expression: 'printed.toString()' }, junit),
  ];
}

export function asserting({ expression, literal }: Omit<Fact, 'likeness'>, junit: JUnit): string[] {
  if (literal.startsWith('raises ')) return throwing(literal.slice('raises '.length), expression, junit, false);
  const plain = new Map([
    ['true', 'assertTrue'],
    ['false', 'assertFalse'],
    ['null', 'assertNull'],
  ]).get(literal);
  if (plain) return [`${plain}(${expression});`];
  // JUnit 4 cannot tell which of its methods a number and a box are for, and refuses to compare two doubles.
  const isAmbiguous = junit.name === 'JUnit 4' && /^[-\d'(]|^(Double|Float)\./.test(literal);
  return [
    `assertEquals(${isAmbiguous ? `(Object) ${literal.startsWith('-') ? `(${literal})` : literal}` : literal}, ${expression});`,
  ];
}

/** With `isKept`, the variable `thrown` holds the exception. */
export function throwing(type: string, call: string, junit: JUnit, isKept: boolean): string[] {
  if (junit.hasAssertThrows) return [`${isKept ? `${type} thrown = ` : ''}assertThrows(${type}.class, () -> ${call});`];
  return [
    `${type} thrown = null;`,
    'try {',
    `    ${call};`,
    `} catch (${type} caught) {`,
    '    thrown = caught;',
    '}',
    'assertTrue(thrown != null);',
  ];
}
