import type { Mutation } from '../../../languages/language';
import { brief } from '../../../languages/mutation-kit';
import { stemsOf } from '../../../syntax/words';
import type { Slice } from '../chain/slice';
import type { Unit } from '../evidence/function-index';
import { type ProjectWords, plainName } from '../evidence/project-words';
import type { TestProject } from '../evidence/test-project';

/** A name or a word, in a place where the project also writes others. */
interface Filler {
  slot: string;
  word: string;
  index: number;
  isField: boolean;
}

const mostSiblings = 3;
const member = /(?<![\w$])([\w$]+)(?:\??\.|::)(?=([\p{L}_]\w*)(\(\)|\()?)/gu;
const quotedKey = /(?<![\w$])([\w$]+)(?:\[|\.get\()["'](?=([\w.-]+)["'])/g;
const state = /(?<![\w$])(\w+)(?:\(\))?(?: *[=!]==? *| *= *|: *|\.equals\()["'](?=([\p{L}][\w-]*)["'])/gu;
const constant = /(?<![\w.$"'])()(?=(\p{Lu}[\p{Lu}\d]*_[\p{Lu}\d_]+)\b(?! *=[^=]))/gu;

function fillersIn(text: string): Filler[] {
  const read = (pattern: RegExp, kind: string) =>
    [...text.matchAll(pattern)].map(({ 0: before, 1: owner = '', 2: word = '', 3: call, index }) => ({
      // `Loan::due` and `loan.due()` are one slot.
      slot: `${kind} ${plainName(owner)} ${before.endsWith('::') ? '()' : (call ?? '')}`,
      word,
      index: index + before.length,
      isField: kind !== 'state' && kind !== 'constant' && call !== '(',
    }));
  return [...read(member, 'member'), ...read(quotedKey, 'key'), ...read(state, 'state'), ...read(constant, 'constant')];
}

/** Finds what else could stand in place of a field, a key, a state or a constant: what the project or the run has beside it. */
export class Siblings {
  private readonly bySlot = new Map<string, Set<string>>();
  /** By key, the other keys of the recorded objects that have it, and whether their values are of its kind. */
  private readonly byKey = new Map<string, Map<string, boolean>>();
  private readonly reads = new Map<string, number>();
  private readonly functions = new Set<string>();
  private readonly testWords: Set<string>;

  constructor({ workspace, functions }: TestProject, words: ProjectWords, slices: Slice[], test: string) {
    this.testWords = stemsOf(test);
    for (const path of words.code) {
      for (const name of functions.functionNames(path)) this.functions.add(name.replace(/.*\./, ''));
      for (const { slot, word } of fillersIn(workspace.read(path) ?? '')) {
        this.bySlot.set(slot, (this.bySlot.get(slot) ?? new Set()).add(word));
        this.reads.set(word, (this.reads.get(word) ?? 0) + 1);
      }
    }
    const kindOf = (value: string | number) =>
      typeof value === 'number' ? 'object' : value.replace(/^-?\d.*/s, '0')[0];
    for (const event of slices.slice(0, 1).flatMap(({ recorded }) => recorded.steps?.events ?? [])) {
      const parts =
        event.is === 'object' && event.shape !== 'list' ? event.parts.filter(([key]) => words.uses(key) > 0) : [];
      for (const [key, value] of parts) {
        const others = this.byKey.get(key) ?? new Map<string, boolean>();
        this.byKey.set(key, others);
        for (const [other, its] of parts) others.set(other, others.get(other) || kindOf(its) === kindOf(value));
      }
    }
  }

  editsOf({ source }: Unit, firstOffset: number): Mutation[] {
    // An object that is only called on is no value to confuse with another.
    const isValue = ({ word, index }: Filler) => !/^\.\w+\([^)]/.test(source.slice(index + word.length));
    return fillersIn(source)
      .filter(isValue)
      .flatMap((filler) => {
        const weighed = this.rivalsOf(filler).sort((a, b) => b.weight - a.weight);
        const total = weighed.reduce((sum, { weight }) => sum + weight, 2);
        const start = firstOffset + filler.index;
        return weighed.slice(0, mostSiblings).map(({ word, weight }) => ({
          start,
          end: start + filler.word.length,
          text: word,
          likelihood: weight / total,
          onlyMends: true,
          isSubtle: weight >= 2,
          description: `Change ${brief(filler.word)} to ${brief(word)}`,
        }));
      });
  }

  private rivalsOf({ slot, word, isField }: Filler): { word: string; weight: number }[] {
    const recorded = (isField && this.byKey.get(word)) || new Map<string, boolean>();
    // A library's other methods do quite other things.
    const isOwn = (name: string) =>
      !slot.endsWith('(') && !slot.endsWith(')') ? true : this.functions.has(name) || this.byKey.has(name);
    const written = isOwn(word) ? [...(this.bySlot.get(slot) ?? [])].filter(isOwn) : [];
    const own = stemsOf(word);
    return [...new Set([...written, ...recorded.keys()])]
      .filter((other) => other !== word)
      .flatMap((other) => {
        const stems = [...stemsOf(other)];
        const isKin = stems.some((each) => own.has(each));
        if (!isKin && (slot.startsWith('constant') || slot.endsWith('('))) return [];
        const factors = [
          isKin ? 2 : 1,
          recorded.get(other) === false ? 0.3 : 1,
          // What nothing reads may be what was meant.
          this.reads.has(other) ? 1 : 2.5,
          stems.some((each) => !own.has(each) && this.testWords.has(each)) ? 1.5 : 1,
        ];
        return { word: other, weight: factors.reduce((product, each) => product * each) };
      });
  }
}
