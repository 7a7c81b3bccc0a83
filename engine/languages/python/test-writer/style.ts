export type Framework = 'pytest' | 'unittest';

export const assertion = (framework: Framework, condition: string): string =>
  framework === 'pytest' ? `assert ${condition}` : `self.assertTrue(${condition})`;

export function equality(framework: Framework, actual: string, expected: string): string {
  const isSingleton = /^(None|True|False)$/.test(expected);
  if (framework === 'unittest') return `self.${isSingleton ? 'assertIs' : 'assertEqual'}(${actual}, ${expected})`;
  if (/ is /.test(actual) && isSingleton)
    return `assert ${expected === 'True' ? actual : actual.replace(' is ', ' is not ')}`;
  return `assert ${actual} ${isSingleton ? 'is' : '=='} ${expected}`;
}

/** For a `with` statement. */
export const raising = (framework: Framework, type: string): string =>
  `${framework === 'pytest' ? 'pytest.raises' : 'self.assertRaises'}(${type})`;

export const within = (items: string[], lines: string[]): string[] =>
  items.length > 0 ? [`with ${items.join(', ')}:`, ...lines.map((line) => `    ${line}`)] : lines;

/** The statements that give a test a working directory of its own. */
export const inFolder = {
  pytest: ['monkeypatch.chdir(tmp_path)'],
  unittest: [
    'folder = tempfile.TemporaryDirectory()',
    'self.addCleanup(folder.cleanup)',
    'self.addCleanup(os.chdir, os.getcwd())',
    'os.chdir(folder.name)',
  ],
};

/** A package offers what its private modules define. */
export const publicHomeOf = (module: string): string => module.replace(/\._\w+$/, '');
