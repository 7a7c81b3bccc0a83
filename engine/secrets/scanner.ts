import { lintSource } from '@secretlint/core';
import { secretLintProfiler } from '@secretlint/profiler';
import { rules as recommended } from '@secretlint/secretlint-rule-preset-recommend';

// The profiler keeps a record of every call, and searches them all at the next.
// https://github.com/secretlint/secretlint/issues/1633
secretLintProfiler.mark = () => {};

/** One rule only obeys comments that switch the others off. Those speak of a commit, not of what may be sent away. */
const rules = recommended
  .filter(({ meta }) => !meta.id.endsWith('filter-comments'))
  .map((rule) => ({ id: rule.meta.id, rule, options: { enableIDScanRule: true } }));

/** The keys, tokens and credentials that secretlint's recommended rules know by their form. */
export async function scanForSecrets(text: string): Promise<string[]> {
  return (await Promise.all([text, bare(text)].map(scan))).flat();
}

/** The rules expect a file. Line numbers, a diff's marks and a literal's quotes would break up a key of many lines. */
const bare = (text: string): string =>
  text.replace(/^(\d+[*| ]|[-+](?!----[BE]))?[ \t+]*["']?|(\\n)?["'][ +,]*$/gm, '').replaceAll('\\n', '\n');

async function scan(content: string): Promise<string[]> {
  const { messages } = await lintSource({
    source: { content, filePath: 'request.txt', ext: '.txt', contentType: 'text' },
    options: { config: { rules }, noPhysicFilePath: true },
  });
  return messages.flatMap(({ data = {}, range: [start, end] }) => {
    // The rule for AWS gives a range that starts at the key's name and stops inside the key, so the data comes first.
    const quoted = Object.values(data).filter(
      (each): each is string => typeof each === 'string' && content.includes(each),
    );
    return quoted.length > 0 ? quoted : [content.slice(start, end)];
  });
}
