import { diffArrays } from 'diff';
import type { TopLevel, TopStatement } from '../../../languages/top-level';
import type { Cut } from './cut-text';

/** A statement of the old version, the new, or both. */
export interface Statement extends Pick<TopStatement, 'names' | 'sort' | 'isNeeded' | 'isEntry'> {
  code: string;
  /** The version that alone has it here. */
  only: 0 | 1 | undefined;
}

/** Lining up takes time that grows with the square of this, and so large an edit leaves little to save. */
const mostChanged = 4000;

/** The statements of two versions of a file in one list, from which any choice of them can be written out. */
export class StatementPair {
  private readonly byMention = new Map<string, Statement[]>();
  private readonly byName = new Map<string, Statement[]>();

  private constructor(
    readonly all: Statement[],
    private readonly endings: [string, string],
    private readonly topLevel: TopLevel,
  ) {
    for (const each of all) {
      for (const word of topLevel.mentions(each.code)) addTo(this.byMention, word, each);
      for (const name of each.names) addTo(this.byName, name, each);
    }
  }

  /** Undefined for versions that have too little in common. */
  static of(cuts: [Cut, Cut], topLevel: TopLevel): StatementPair | undefined {
    const [old, now] = [statementsOf(cuts[0]), statementsOf(cuts[1])];
    const runs = diffArrays(old, now, { comparator: (a, b) => a.code === b.code, maxEditLength: mostChanged });
    const all = runs?.flatMap(({ value, added, removed }) =>
      added || removed ? value.map((each): Statement => ({ ...each, only: added ? 1 : 0 })) : value,
    );
    return all && new StatementPair(all, [endingOf(cuts[0]), endingOf(cuts[1])], topLevel);
  }

  mentioning(word: string): Statement[] {
    return this.byMention.get(word) ?? [];
  }

  giving(name: string): Statement[] {
    return this.byName.get(name) ?? [];
  }

  /** One version with only the chosen statements and the needed ones, each on its own lines. `atLine` finds the chosen. */
  write(side: 0 | 1, chosen: ReadonlySet<Statement>): { text: string; atLine(line: number): Statement[] } {
    const pieces: string[] = [];
    const written: { statement: Statement; startLine: number; endLine: number }[] = [];
    let line = 1;
    let gap: { from: number; filler: string } | undefined;
    const closeGap = () => {
      if (gap) pieces.push(gap.filler, '\n'.repeat(line - gap.from));
      gap = undefined;
    };
    for (const statement of this.all.filter(({ only }) => only === undefined || only === side)) {
      const endLine = line + lineBreaksIn(statement.code);
      if (statement.isNeeded || chosen.has(statement)) {
        closeGap();
        pieces.push(statement.code);
        const startLine = endLine - lineBreaksIn(statement.code.trimStart());
        if (chosen.has(statement)) written.push({ statement, startLine, endLine });
      } else gap ??= { from: line, filler: statement.isEntry ? '' : this.topLevel.filler };
      line = endLine;
    }
    closeGap();
    return {
      text: pieces.join('') + this.endings[side],
      atLine: (at) =>
        written.filter((each) => each.startLine <= at && at <= each.endLine).map((each) => each.statement),
    };
  }
}

const statementsOf = ({ text, outermost }: Cut): Statement[] =>
  outermost
    .flatMap(({ parts }) => parts)
    .map(({ start, end, names, sort, isNeeded, isEntry }) => ({
      code: text.slice(start, end),
      names,
      sort,
      isNeeded,
      isEntry,
      only: undefined,
    }));

const endingOf = ({ text, outermost }: Cut): string => text.slice(outermost.at(-1)?.parts.at(-1)?.end ?? 0);

function addTo(index: Map<string, Statement[]>, key: string, statement: Statement): void {
  const found = index.get(key);
  if (!found) index.set(key, [statement]);
  else if (found.at(-1) !== statement) found.push(statement);
}

function lineBreaksIn(code: string): number {
  let count = 0;
  for (let at = code.indexOf('\n'); at >= 0; at = code.indexOf('\n', at + 1)) count++;
  return count;
}
