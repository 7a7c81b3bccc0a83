import { stem, wordsOf } from '../../../syntax/words';
import type { Candidate } from '../case-file';
import { calledName, identifiersOf } from './words';

/** One distinct identifier of a case, with the positions of the candidates that it concerns. */
export interface Identifier {
  /** The candidates whose source holds it. */
  users: number[];
  /** The candidates that are called by it. */
  bearers: number[];
}

export interface SourceIndex {
  size: number;
  identifiers: Map<string, Identifier>;
  /** The identifiers that hold each word stem. */
  stems: Map<string, Identifier[]>;
  /** For each candidate, the names of candidates that its source holds. */
  mentions: Identifier[][];
  /** For each candidate, how many distinct identifiers, branches and operators it has. */
  vocabulary: number[];
  branches: number[];
  operators: number[];
}

const longestDocstring = 400;
const operatorPattern = / (?:[-+*/%<>]|[<>]=|[=!]==?|&&|\|\||and|or|not) /g;
const branchWords = ['if', 'elif', 'for', 'while', 'case', 'catch', 'except'];

/** Reads every source once. It knows no grammar, so comments and strings count as code. */
export function indexSources(candidates: readonly Candidate[]): SourceIndex {
  const identifiers = new Map<string, Identifier>();
  const intern = (text: string): Identifier => {
    let identifier = identifiers.get(text);
    if (!identifier) {
      identifier = { users: [], bearers: [] };
      identifiers.set(text, identifier);
    }
    return identifier;
  };
  const ownNames = candidates.map((candidate, i) => {
    const own = intern(calledName(candidate));
    own.bearers.push(i);
    return own;
  });
  const branching = new Set(branchWords.map(intern));
  const index: SourceIndex = {
    size: candidates.length,
    identifiers,
    stems: new Map(),
    mentions: [],
    vocabulary: [],
    branches: [],
    operators: [],
  };
  candidates.forEach((candidate, i) => {
    const mentions: Identifier[] = [];
    let [vocabulary, branches, ownUses] = [0, 0, 0];
    const source = withShortDocstring(candidate.source);
    for (const text of identifiersOf(source)) {
      const identifier = intern(text);
      if (text.length <= 6 && branching.has(identifier)) branches++;
      // The first use of its own name is its declaration; the second may call an overload or an override.
      if (identifier === ownNames[i] && ++ownUses === 2) mentions.push(identifier);
      if (identifier.users.at(-1) === i) continue;
      identifier.users.push(i);
      vocabulary++;
      if (identifier.bearers.length > 0 && identifier !== ownNames[i]) mentions.push(identifier);
    }
    index.mentions.push(mentions);
    index.vocabulary.push(vocabulary);
    index.branches.push(branches);
    index.operators.push(source.match(operatorPattern)?.length ?? 0);
  });
  for (const [text, identifier] of identifiers) {
    for (const word of wordsOf(text)) addTo(index.stems, stem(word), identifier);
  }
  return index;
}

/** A long docstring, with its examples, would pass for a large function that calls many others. */
function withShortDocstring(source: string): string {
  const start = source.indexOf('"""');
  const end = start < 0 ? -1 : source.indexOf('"""', start + 3);
  return end - start > longestDocstring ? source.slice(0, start + longestDocstring) + source.slice(end) : source;
}

export function addTo<Key, Value>(groups: Map<Key, Value[]>, key: Key, value: Value): void {
  const group = groups.get(key);
  if (group) group.push(value);
  else groups.set(key, [value]);
}
