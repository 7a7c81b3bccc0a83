// The licences of the packages whose code or data ship inside Inquest.
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { root } from './setup.mjs';

/** The build copies files of these, which the bundler does not see. */
const copied = ['@vscode/tree-sitter-wasm', 'web-tree-sitter'];

/** `inputs` are the files that went into the bundles. */
export function writeNotices(inputs) {
  const bundled = inputs.flatMap((file) => /^(.*node_modules\/(?:@[^/]+\/)?[^/]+)\//.exec(file)?.[1] ?? []);
  const folders = [...bundled, ...copied.map((name) => `node_modules/${name}`)].map((each) => resolve(root, each));
  const notices = [...new Set(folders.map(noticeOf))].sort();
  const heading = 'Inquest includes these packages, each under its own licence.';
  writeFileSync(join(root, 'dist', 'THIRD-PARTY-NOTICES.txt'), [heading, ...notices].join(`\n\n${'-'.repeat(80)}\n`));
}

function noticeOf(folder) {
  const { name, version, license, author } = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));
  const texts = readdirSync(folder, { withFileTypes: true })
    .filter((entry) => entry.isFile() && /^(licen[cs]e|copying|notice|third-?party)/i.test(entry.name))
    .map((entry) => readFileSync(join(folder, entry.name), 'utf8').trim());
  if (texts.length === 0) {
    texts.push(`By ${author?.name ?? author ?? 'its authors'}. The terms: https://spdx.org/licenses/${license}.html`);
  }
  return [`${name} ${version} (${license})`, ...texts].join('\n\n');
}
