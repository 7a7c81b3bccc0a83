import { join } from 'node:path';
import { gradle, hasJava } from '../../../../support/java';
import { copyNodeExample, versionOf } from '../../../../support/node-projects';
import { checkout, copyExample } from '../../../../support/project';

/** A project in examples/ whose one fault is `quantity > minimum` for `quantity >= minimum`, met at ten items. */
interface Row {
  example: string;
  /** False where this machine lacks what runs it. */
  available?: boolean;
  copy(example: string, name: string): string;
  framework: RegExp;
  testFile: string;
  failingTest: string;
  sourceFile: string;
  culprit: string;
}

const titleOf = (runner: string) => new RegExp(`^${runner} ${versionOf(runner.toLowerCase())}$`);

const nodeRow = (example: string, framework: RegExp): Row => {
  const extension = example.startsWith('typescript') ? 'ts' : 'js';
  return {
    example,
    copy: copyNodeExample,
    framework,
    failingTest: 'takes 5% off a box of ten',
    culprit: 'bulkDiscount',
    testFile: `test/cart.test.${extension}`,
    sourceFile: `src/pricing.${extension}`,
  };
};

const javaRow = (example: string, framework: RegExp, available: boolean, [tests, code] = ['', '']): Row => ({
  example,
  framework,
  available,
  failingTest: 'boxOfTen',
  culprit: 'bulkDiscount',
  // Each copy would ask its build anew. `explain` checks that no file changes.
  copy: () => join(checkout, 'examples', example),
  testFile: `${tests}src/test/java/shop/CartTest.java`,
  sourceFile: `${code}src/main/java/shop/Pricing.java`,
});

export const rows: Row[] = [
  {
    example: 'python-pytest',
    copy: copyExample,
    framework: /^pytest/,
    failingTest: 'test_box_of_ten',
    testFile: 'tests/test_cart.py',
    sourceFile: 'shop/pricing.py',
    culprit: 'bulk_discount',
  },
  nodeRow('typescript-vitest', titleOf('Vitest')),
  nodeRow('typescript-jest', titleOf('Jest')),
  nodeRow('javascript-jest', titleOf('Jest')),
  nodeRow('typescript-node-test', /^node:test with tsx$/),
  nodeRow('javascript-node-test', /^node:test$/),
  nodeRow('javascript-mocha', titleOf('Mocha')),
  javaRow('java-maven', /^JUnit 5/, hasJava),
  javaRow('java-gradle', /^JUnit 4/, gradle !== undefined, ['cart/', 'pricing/']),
];
