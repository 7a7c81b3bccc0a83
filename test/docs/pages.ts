import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { checkout } from '../support/project';

export const read = (file: string) => readFileSync(join(checkout, file), 'utf8').replaceAll('\r\n', '\n');

export const filesLike = (...patterns: string[]) =>
  execFileSync('git', ['ls-files', '-z', '--cached', '--others', '--exclude-standard', '--', ...patterns], {
    cwd: checkout,
    encoding: 'utf8',
  })
    .split('\0')
    .filter((file) => file && existsSync(join(checkout, file)));

/** What users read. */
export const manual = filesLike('README.md', 'docs/*.md');
