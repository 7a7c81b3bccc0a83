import { contributes } from '../../package.json';

/** Where a button leads. */
export type Remedy = { label: string } & (
  | { kind: 'command'; command: string }
  | { kind: 'setting'; name: string }
  /** The file need not exist. */
  | { kind: 'file'; path: string; key?: string }
);

/** Where the value of one of inquest.json's keys comes from. */
export interface Holder {
  /** The editor's setting that wins over the file, if the user has set it. */
  setting?: string;
  /** Whose value is used for want of one in the file, in words, and the way there. */
  lender?: { name: string; remedy: Remedy };
  /** The inquest.json that applies, or would. */
  file: { path: string; shownAs: string };
}

const titles = new Map(contributes.commands.map(({ command, title }) => [command, title]));
const named = (command: string) => `"Inquest: ${titles.get(`inquest.${command}`)}"`;

/** What the engine tells the user of a terminal, and the same for the user of the editor. */
const glossary: [string | RegExp, string][] = [
  [/, or pass --\w+(, which wins over it)?/, ''],
  ['Set OPENAI_API_KEY.', `Run ${named('chooseModel')} to enter its key.`],
  ['Give --model NAME.', `Run ${named('chooseModel')}.`],
  ['Give `--base`', `Run ${named('explainSince')}`],
  ['Leave out --base.', `Run ${named('explainFailingTest')}.`],
  ['Give --base a commit before an edit that is committed.', 'An edit that is committed no longer counts.'],
  ['Name one with --test.', 'Put the cursor in one of them.'],
  ['Compare two files with --old and --new, or set a checkpoint.', `Run ${named('chooseBaseline')}.`],
  [/Give --in the paths .*?FILE:LINE\./, `Run ${named('findClones')}, and choose the group there.`],
  [/, and add --detector recorded:\S+\./, '.'],
  [' --detector-timeout allows longer.', ''],
  ['; --ignore-sheet-columns leaves them out', ''],
  [/(Give its folder as|Check) --sources\./, 'Open the folder that holds the code.'],
  [/`inquest clones label A B .*?--not-clone`, or give/, `${named('compareFunctions')}, or audit`],
  [/`inquest clones (explain|label)`/, named('compareFunctions')],
  ['`inquest clones labels`', named('restoreDismissedClones')],
  ['`inquest clones audit`', named('auditCloneDetectors')],
  ['`inquest clones`', named('findClones')],
  ['`inquest check`', named('checkChanges')],
  ['`inquest doctor`', named('doctor')],
  [/(?<=[Cc]hoose (another|a faster) model)\b/, ` with ${named('chooseModel')}`],
  [/(?<=([Cc]orrect|Check) the base URL)\b/, ` with ${named('chooseModel')}`],
];

const settingKey = /(?:the )?`((?:python|node|java|budgets|experiments)\.[a-zA-Z]+)`(?: setting\b)?/g;
const ownSetting = /\binquest(\.[a-z][a-zA-Z]*)+/g;

/** A message of the engine's in the editor's words, and the ways to what it names. */
export function inEditorWords(
  message: string,
  holderOf: (key: string) => Holder,
): { text: string; remedies: Remedy[] } {
  let text = glossary.reduce((each, [phrase, words]) => each.replace(phrase, words), message);
  const remedies: Remedy[] = [];
  const lent = new Set<string>();
  const openFile = ({ file }: Holder, key?: string) =>
    remedies.push({ kind: 'file', label: 'Open inquest.json', path: file.path, key });

  if (text.search(settingKey) >= 0) {
    // Each key says for itself where it is, since they may be in different places.
    text = text.replaceAll(' in inquest.json', '').replace(settingKey, (_, key: string) => {
      const holder = holderOf(key);
      if (holder.setting) return `the editor’s \`${holder.setting}\``;
      if (holder.lender) {
        lent.add(` Its value now comes from ${holder.lender.name}.`);
        remedies.push(holder.lender.remedy);
      }
      openFile(holder, key);
      return `\`${key}\` in ${holder.file.shownAs}`;
    });
  } else if (/\binquest\.json\b/.test(text)) openFile(holderOf(''));

  for (const [name] of text.matchAll(ownSetting)) {
    if (name in contributes.configuration.properties)
      remedies.unshift({ kind: 'setting', label: `Open ${name}`, name });
  }
  for (const [command, title] of titles) {
    if (text.includes(`"Inquest: ${title}"`)) remedies.push({ kind: 'command', label: title, command });
  }
  const distinct = remedies.filter(({ label }, at) => remedies.findIndex((each) => each.label === label) === at);
  return { text: text + [...lent].join(''), remedies: distinct };
}

/** The fields of reports in which Inquest itself speaks. The others may hold the user's values, which stay as they are. */
const spoken = new Set(['cause', 'cure', 'detail', 'failure', 'foundBy', 'note', 'notes', 'notices', 'reason']);

/** A copy of a report with each of its messages reworded. */
export function reworded<Part>(part: Part, reword: (message: string, field: string) => string, field = ''): Part {
  if (typeof part === 'string') return (spoken.has(field) ? reword(part, field) : part) as Part;
  if (Array.isArray(part)) return part.map((each: unknown) => reworded(each, reword, field)) as Part;
  if (typeof part !== 'object' || part === null) return part;
  return Object.fromEntries(Object.entries(part).map(([name, value]) => [name, reworded(value, reword, name)])) as Part;
}
