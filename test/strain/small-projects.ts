/** Each has a fault that one edit mends, a doc comment that the fault contradicts, and a clone of its function. */
export interface SmallProject {
  language: string;
  source: string;
  test: string;
  twin: string;
  /** A line of the faulty function, in the source and in its twin. */
  line: number;
  files: Record<string, string>;
}

// The emoji and the accent stand before the fault, where an offset in bytes would miss it.
const python = (name: string) => `# coding: utf-8 😀 café
def ${name}(count: int) -> int:
  """Counts what is left.

  :raises ValueError: if count is negative
  """
  if "é" != "" and count < -1:
    raise ValueError("négatif")
  total = count * 2 + 1
  print("résultat", total)
  return total - count
`;

const javascript = (name: string) => `// 😀 café
/**
 * @param {number} count
 * @throws {RangeError} if count is negative
 */
exports.${name} = function ${name}(count) {
  if ('é' !== '' && count < -1) throw new RangeError('négatif');
  const total = count * 2 + 1;
  console.log('résultat', total);
  return total - count;
};
`;

const java = (owner: string) => `// 😀 café
public class ${owner} {
  /**
   * @throws IllegalArgumentException if count is negative
   */
  public static int left(int count) {
    if (!"é".isEmpty() && count < -1) throw new IllegalArgumentException("négatif");
    int total = count * 2 + 1;
    System.out.println("résultat " + total);
    return total - count;
  }
}
`;

export const smallProjects: SmallProject[] = [
  {
    language: 'Python',
    source: 'réserve.py',
    test: 'test_réserve.py',
    twin: 'copie à part.py',
    line: 7,
    files: {
      'réserve.py': python('left'),
      'copie à part.py': python('rest'),
      'test_réserve.py': `# coding: utf-8 😀 café
import unittest
from réserve import left
class Left(unittest.TestCase):
  def test_négatif(self):
    self.assertRaises(ValueError, left, -1)
`,
    },
  },
  {
    language: 'JavaScript',
    source: 'ma réserve.js',
    test: 'ma réserve.test.js',
    twin: 'copie.js',
    line: 7,
    files: {
      'ma réserve.js': javascript('left'),
      'copie.js': javascript('rest'),
      'ma réserve.test.js': `// 😀 café
const { left } = require('./ma réserve');
require('node:test')('négatif', () => {
  require('node:assert').throws(() => left(-1), RangeError);
});
`,
    },
  },
  {
    language: 'Java',
    source: 'Stock.java',
    test: 'StockTest.java',
    twin: 'Copy.java',
    line: 7,
    files: {
      'Stock.java': java('Stock'),
      'Copy.java': java('Copy'),
      'StockTest.java': `// 😀 café
class StockTest {
  @org.junit.jupiter.api.Test void négatif() {
    org.junit.jupiter.api.Assertions.assertThrows(IllegalArgumentException.class, () -> Stock.left(-1));
  }
}
`,
    },
  },
];
