import { readFileSync } from 'node:fs';
import { Random } from '../../engine/experiments/inputs/random';
import { shippedPath } from '../../engine/workspace/paths';

const [modules, rulesInModule, casesOfRule] = [20, 10, 5];

/** A function that prices a quantity, through a helper that all share. A fault is a slip in its text. */
interface Rule {
  name: string;
  body: [condition: string, above: string, below: string];
  cases: [quantity: number, expected: number][];
}

interface Dialect {
  files(modules: Rule[][]): Record<string, string>;
  plainRun(python: string): string[];
}

const slips = [
  (body: Rule['body']): Rule['body'] => [body[0].replace('>=', '<'), body[1], body[2]],
  (body: Rule['body']): Rule['body'] => [body[0], body[1].replace(' - ', ' + '), body[2]],
  // No small edit puts back a term that is missing.
  (body: Rule['body']): Rule['body'] => [body[0], body[1], body[2].replace(/ \+ \d+/, '')],
];

const each = <Item>(items: Item[], text: (item: Item, index: number) => string) => items.map(text).join('');
const byModule = (all: Rule[][], files: (rules: Rule[], index: number) => [string, string][]) =>
  Object.fromEntries(all.flatMap(files));

const pythonRule = ({ name, body: [condition, above, below] }: Rule) =>
  [
    '',
    '',
    `def ${name}(quantity):`,
    `    if ${condition}:`,
    `        return cents(${above})`,
    `    return cents(${below})`,
    '',
  ].join('\n');
const pythonTests = ({ name, cases }: Rule, at: number) =>
  each(cases, ([quantity, expected]) =>
    ['', '', `def test_${name}_${quantity}():`, `    assert prices${at}.${name}(${quantity}) == ${expected}`, ''].join(
      '\n',
    ),
  );

const scriptRule = ({ name, body: [condition, above, below] }: Rule) =>
  [
    '',
    `function ${name}(quantity) {`,
    `  if (${condition}) return cents(${above});`,
    `  return cents(${below});`,
    '}',
    '',
  ].join('\n');
const scriptTests = ({ name, cases }: Rule) =>
  each(cases, ([quantity, expected]) =>
    [
      '',
      `test('${name} of ${quantity}', () => {`,
      `  assert.equal(prices.${name}(${quantity}), ${expected});`,
      '});',
      '',
    ].join('\n'),
  );

const javaRule = ({ name, body: [condition, above, below] }: Rule) =>
  [
    '',
    `  static int ${name}(int quantity) {`,
    `    if (${condition}) return Money.cents(${above});`,
    `    return Money.cents(${below});`,
    '  }',
    '',
  ].join('\n');
const javaTests = ({ name, cases }: Rule, at: number) =>
  each(cases, ([quantity, expected]) =>
    [
      '',
      '  @Test',
      `  void ${name}Of${quantity}() {`,
      `    Assertions.assertEquals(${expected}, Prices${at}.${name}(${quantity}));`,
      '  }',
      '',
    ].join('\n'),
  );

export const dialects: Record<string, Dialect> = {
  python: {
    plainRun: (python) => [python, '-m', 'pytest', '-q', '--tb=short', '-p', 'no:cacheprovider'],
    files: (all) => ({
      'pytest.ini': '[pytest]\npythonpath = .\n',
      'shop/__init__.py': '',
      'shop/money.py': 'def cents(amount):\n    return amount * 100\n',
      ...byModule(all, (rules, at) => [
        [`shop/prices${at}.py`, `from .money import cents\n${each(rules, pythonRule)}`],
        [`tests/test_prices${at}.py`, `from shop import prices${at}\n${each(rules, (rule) => pythonTests(rule, at))}`],
      ]),
    }),
  },
  javascript: {
    plainRun: () => [process.execPath, '--test'],
    files: (all) => ({
      'package.json': '{ "scripts": { "test": "node --test" } }\n',
      'src/money.js': 'exports.cents = function cents(amount) {\n  return amount * 100;\n};\n',
      ...byModule(all, (rules, at) => [
        [
          `src/prices${at}.js`,
          `const { cents } = require('./money');\n${each(rules, scriptRule)}\n` +
            `module.exports = { ${rules.map(({ name }) => name).join(', ')} };\n`,
        ],
        [
          `test/prices${at}.test.js`,
          [
            "const assert = require('node:assert');",
            "const { test } = require('node:test');",
            `const prices = require('../src/prices${at}');`,
            `${each(rules, scriptTests)}`,
          ].join('\n'),
        ],
      ]),
    }),
  },
  java: {
    plainRun: () => ['mvn', '--batch-mode', '--quiet', 'test'],
    files: (all) => ({
      'pom.xml': readFileSync(shippedPath('examples', 'java-maven', 'pom.xml'), 'utf8'),
      'src/main/java/Money.java': 'class Money {\n  static int cents(int amount) {\n    return amount * 100;\n  }\n}\n',
      ...byModule(all, (rules, at) => [
        [`src/main/java/Prices${at}.java`, `class Prices${at} {${each(rules, javaRule)}}\n`],
        [
          `src/test/java/Prices${at}Test.java`,
          `import org.junit.jupiter.api.*;\n\nclass Prices${at}Test {${each(rules, (rule) => javaTests(rule, at))}}\n`,
        ],
      ]),
    }),
  },
};

/** A thousand tests of two hundred functions, of which three are faulty. */
export function makeSuite(seed: number): { modules: Rule[][]; faulty: string[] } {
  const random = new Random(seed);
  const all = Array.from({ length: modules }, (_, module) =>
    Array.from({ length: rulesInModule }, (_, place): Rule => {
      const [limit, price, rebate, fee] = [
        10 + random.below(40),
        3 + random.below(9),
        1 + random.below(9),
        2 + random.below(7),
      ];
      const quantities = [1, limit - 1, limit, limit + 1, 2 * limit].slice(0, casesOfRule);
      return {
        name: `price${module}x${place}`,
        body: [`quantity >= ${limit}`, `quantity * ${price} - ${rebate}`, `quantity * ${price} + ${fee}`],
        cases: quantities.map((quantity) => [quantity, 100 * (quantity * price + (quantity >= limit ? -rebate : fee))]),
      };
    }),
  );
  const sound = all.flat();
  const faulty = slips.flatMap((slip) =>
    sound.splice(random.below(sound.length), 1).map((rule) => {
      rule.body = slip(rule.body);
      return rule.name;
    }),
  );
  return { modules: all, faulty };
}
