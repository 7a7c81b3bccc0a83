import { expect, test } from 'vitest';
import { type Candidate, isInput, type Reach } from '../../../extension/workspace/inputs';

const languages: Record<string, string> = { py: 'Python', ts: 'TypeScript' };
const reachesOf = (file: string, more: Partial<Candidate> = {}) => {
  const candidate = {
    file,
    language: languages[file.split('.').at(-1) ?? ''],
    isIgnored: false,
    isInEditor: false,
    isRead: false,
    ...more,
  };
  return (['cited', 'sources', 'project'] satisfies Reach[])
    .filter((reach) => isInput(candidate, reach, 'Python'))
    .join(' ');
};

test.each([
  ['tests/conftest.py', 'sources project'],
  ['inquest.json', 'sources project'],
  ['data/rates.csv', 'project'],
  ['tests/expected.md', 'project'],
  ['.inquest/dismissed-clones.json', 'sources'],
  ['README.md', ''],
  ['web/app.ts', ''],
  ['.coverage', ''],
  ['.pytest_cache/v/cache/lastfailed', ''],
  ['shop/__pycache__/', ''],
])('%s is an input of: %s', (file, reaches) => expect(reachesOf(file)).toBe(reaches));

test('whatever running code opened counts, but for the caches of its tools', () => {
  for (const file of ['README.md', 'web/app.ts', '.config/rates.csv', 'data/large.csv'])
    expect(reachesOf(file, { isRead: true, isIgnored: true })).toBe('project');
  expect(reachesOf('.pytest_cache/v/cache/lastfailed', { isRead: true })).toBe('');
});

test('an ignored file counts if it holds settings, or a person edits it', () => {
  expect(reachesOf('build/out.py', { isIgnored: true })).toBe('');
  expect(reachesOf('.env', { isIgnored: true })).toBe('project');
  expect(reachesOf('local_settings.py', { isIgnored: true, isInEditor: true })).toBe('sources project');
});
