import type { Claim } from '../../../reports/investigation';
import { identifiersOf, lastSegment } from '../ranking/words';
import type { CallRecord } from './check-values';
import type { Inquiry } from './inquiry';
import { claimsOf, isSupposed, type Sentence } from './sentences';
import { toolsFor } from './tools';

/** A dotted name in backticks, or one that is called. */
const citedName = /(?<=`)[A-Za-z_][\w.]*(?=(?:\([^`]*\))?`)|(?<![\w.`])[A-Za-z_][\w.]*\w(?=\(\))/g;

/** Marks the names that occur nowhere in the code that ran, the test or its failure. */
export function checkNames(sentences: Sentence[], records: CallRecord[], inquiry: Inquiry, seen: string[]): Claim[] {
  const { candidates, test } = inquiry;
  const tools = toolsFor(inquiry, { functions: new Set(), texts: new Set() });
  const texts = [
    ...seen,
    ...candidates.flatMap(({ signature, source, doc, location }) => [signature, source, doc, location.file]),
    ...test.stack.flatMap(({ file, name }) => [file, name]),
    test.name,
    test.source,
    test.message,
    test.location.file,
    JSON.stringify(records.map(({ calls }) => calls)),
  ];
  const known = new Set(texts.flatMap(identifiersOf));
  const containers = new Set(candidates.map(({ container }) => lastSegment(container)));
  return claimsOf('name', sentences, citedName, ({ 0: name, index }, sentence) => {
    const parts = identifiersOf(name);
    const missing = parts.find((part) => !known.has(part));
    if (!missing) return { status: 'holds' };
    const ownMember = containers.has(parts[parts.indexOf(missing) - 1] ?? '');
    const ownTool = tools.some(({ definition }) => definition.name === name);
    if (isSupposed(sentence, index) || ownTool || !(ownMember || looksHomeMade(missing))) return undefined;
    return { status: 'unsupported', reason: `${missing} is not in the test or in any function that it ran.` };
  });
}

/** Single words, special methods and the names of types and errors may well belong to the language. */
function looksHomeMade(name: string): boolean {
  return /^_?[a-z][a-z\d]*(_[a-z]|[A-Z])/.test(name);
}
