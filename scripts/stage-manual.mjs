import { cpSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

const rewrite = (path, change) => writeFileSync(path, change(readFileSync(path, 'utf8')));

/** Fits the copies of the docs that are about to be packaged to the two places where the editor shows them. */
export function stageManual(stage, hasRepository) {
  // Outside a workspace, the Markdown preview loads no picture from above the page's own folder.
  const docs = join(stage, 'docs');
  for (const page of readdirSync(docs).filter((name) => name.endsWith('.md'))) {
    rewrite(join(docs, page), (text) =>
      text.replace(/\]\(\.\.\/(media\/.+?)\)/g, (_, picture) => {
        cpSync(join(stage, picture), join(docs, picture));
        return `](${picture})`;
      }),
    );
  }
  // The extension's own page strips every address but an http or https one, `data:` included. vsce makes such
  // addresses from the manifest's repository. With none, pictures would show as broken and links would be dead.
  if (hasRepository) return;
  for (const name of ['README.md', 'CHANGELOG.md']) {
    rewrite(join(stage, name), (text) =>
      text
        .replace(
          /^!\[.*?\]\(.*?\)$/m,
          'Run **Inquest: Open Manual** from the command palette for the manual, with its pictures.',
        )
        .replace(/!\[.*?\]\((?!https:).*?\)/g, '')
        .replace(/\[([^\]]*)\]\((?!https:).*?\)/g, '$1'),
    );
  }
}
