import type { Candidate } from '../case-file';
import { matchName } from '../ranking/match-name';

export interface Culprits {
  culprits: Candidate[];
  /** What the model may have meant by the names that were not understood. */
  suggestions: Candidate[];
}

const maxCulprits = 5;
const maxPieces = 40;

/** Reads the functions that a model blames. Of several that fit a name, it means the one that it `examined`. */
export function readCulprits(answer: string, candidates: Candidate[], examined: ReadonlySet<Candidate>): Culprits {
  const pieces = splitAnswer(answer).slice(0, maxPieces);
  const suggestions: Candidate[] = [];
  const resolve = (piece: string): Candidate[] => {
    const match = matchName(piece, candidates);
    if ('candidate' in match) return [match.candidate];
    suggestions.push(...match.suggestions);
    const seen = match.kind === 'ambiguous' ? match.suggestions.filter((candidate) => examined.has(candidate)) : [];
    return seen.length === 1 ? seen : [];
  };
  // Remarks around a list name innocent functions too, so sentences count only when there is no list.
  const listed = pieces.filter((piece) => bareName.test(piece)).flatMap(resolve);
  const found = listed.length > 0 ? listed : (pieces.map(resolve).find((named) => named.length > 0) ?? []);
  return { culprits: [...new Set(found)].slice(0, maxCulprits), suggestions };
}

/** A name, perhaps with parameters and a remark after a dash or colon. */
const bareName = /^[\p{L}\p{N}_$.:#/<>]+(\(.*\))?(\s*[-–—:]+\s.*|\s+\(.*\)|[.:])?$/u;

/** Cuts at line ends and commas, except inside the brackets of a signature, and takes the Markdown off. */
function splitAnswer(answer: string): string[] {
  const text = answer
    .slice(0, 8000)
    .replaceAll('\\n', '\n')
    .replaceAll('\\_', '_')
    .replace(/^\s*```.*$/gm, '')
    .replace(/\((?:[^()]|\([^()]*\))*\)/g, (parameters) => parameters.replace(/\s+/g, ' '));
  return text
    .split('\n')
    .flatMap((line) => {
      const items = line.split(/(?:[,;]|\sand\s)(?![^(]*\))/).filter((item) => item.trim() !== '');
      const names = items.map((item) =>
        item.replace(/^\s*(?:[-*•]\s|\d+[.)]\s|\[)?|\*\*(?!\w+[,):])|[`"']|\]\s*$/g, '').trim(),
      );
      return names.every((name) => bareName.test(name)) ? names : [line.trim()];
    })
    .filter((piece) => !/^none\.?$/i.test(piece));
}
