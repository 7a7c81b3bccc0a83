import type { Observation } from '../../languages/observations';
import type { ConditionPart, Outline, Statement, Test } from '../../languages/running';

type Side = 0 | 1;
type Seen = (part: ConditionPart) => boolean[];

/** One part of a condition, with its place there. */
interface Placed {
  part: ConditionPart;
  statement: number;
  /** The joins around it, the nearest first, each with the operand that holds the part. */
  around: { join: Exclude<Test, ConditionPart>; at: number }[];
  /** The same for a part that is only negated, laid out otherwise, or has a variable renamed. */
  key: string;
  isNegated: boolean;
  /** The keys of its whole condition, and how they are joined. */
  company: string;
  shape: string;
  /** In a conditional expression: the key of what it chooses between. */
  arms?: string;
}

export interface UndecidedPart {
  side: Side;
  line: number;
  text: string;
  /** The value with which it never decided its branch. */
  value: boolean;
  /** Whether a run of its side worked it out at all. */
  isWorkedOutIn(run: Observation): boolean;
}

const negations: [RegExp, string][] = [
  [/\bis not\b/g, 'is'],
  [/\bnot in\b/g, 'in'],
  [/!=/g, '=='],
];

/**
 * The ways in which the parts of changed conditions can go. Each way is numbered as a statement after the outline's
 * own, so that whatever steers runs to statements steers them to these too.
 */
export class ConditionGoals {
  /** On each side: the ways of all parts of the changed statements, each deciding its branch. */
  readonly wanted: [number[], number[]];
  private readonly parts: [Placed[], Placed[]];

  constructor(
    private readonly outlines: readonly [Outline, Outline],
    changed: [number[], number[]],
    /** `isOneSided`: only one version has the name. `isEdited`: it means something else in each. */
    private readonly names: Record<'isOneSided' | 'isEdited', (name: string) => boolean>,
  ) {
    this.parts = [this.place(0), this.place(1)];
    const wantedOn = (side: Side) =>
      this.parts[side]
        .filter(({ statement }) => changed[side].includes(statement))
        .flatMap(({ part }) => [true, false].map((value) => this.numberOf(side, part, value, 'decisive')));
    this.wanted = [wantedOn(0), wantedOn(1)];
  }

  /** The outline with a statement for each way. */
  outlineOf(side: Side): Outline {
    const outline = this.outlines[side];
    const statements = [...outline.statements];
    for (const placed of this.parts[side]) {
      const { part } = placed;
      const own = outline.statements[placed.statement] as Statement;
      const later = placed.around.flatMap(({ join, at }) => join.of.slice(at + 1).flatMap((each) => partsOf(each, [])));
      const wayOf = (condition: string, parent: number): Statement => {
        const named = own.slots.filter((slot) => wordsOf(condition).includes(wordsOf(slot).at(-1) ?? ''));
        // A variable's own name is no slot, so a part that names none may rest on any.
        const slots = named.length > 0 ? named : own.slots;
        return { ...own, previous: null, role: 'body', slots, parent, condition };
      };
      for (const value of [true, false]) {
        const taken = this.numberOf(side, part, value, 'taken');
        statements[taken] = wayOf(part.text, this.enablerOf(side, placed));
        statements[taken + 1] = wayOf(later.map((each) => each.part.text).join(' ') || part.text, taken);
      }
    }
    return { ...outline, statements };
  }

  /** The ways of the conditions that a run has to get past to come to these statements. */
  waysTo(side: Side, targets: number[]): number[] {
    const { statements } = this.outlines[side];
    const passed = new Set(targets);
    for (const index of passed) passed.add(statements[index]?.previous ?? statements[index]?.parent ?? index);
    // A lone part is steered well enough as its statement.
    const joined = this.parts[side].filter(({ statement, company, key }) => passed.has(statement) && company !== key);
    return joined.flatMap(({ part }) => [true, false].map((value) => this.numberOf(side, part, value, 'taken')));
  }

  /** The ways that a run went. `other` is the same plan's run of the other version. */
  waysIn(side: Side, own: Observation, other?: Observation): number[] {
    const seenHere: Seen = (part) => valuesOf(part, own);
    // What one version skipped, the other may have gone on to work out.
    const seenThere: Seen = (part) => {
      const { key, isNegated } = this.parts[side].find((each) => each.part === part) ?? {};
      const twins = other ? this.parts[side === 0 ? 1 : 0].filter((each) => each.key === key) : [];
      return twins.flatMap((twin) => valuesOf(twin.part, other).map((each) => each !== (twin.isNegated !== isNegated)));
    };
    return this.parts[side].flatMap(({ part, around }) =>
      seenHere(part).flatMap((value) => {
        let outcome = value;
        const isDecisive = around.every(({ join, at }) => {
          if (join.join === 'not') outcome = !outcome;
          const neutral = join.join === 'and';
          return join.of
            .slice(at + 1)
            .every((next) => canBe(next, neutral, outcome === neutral ? seenHere : seenThere));
        });
        const taken = this.numberOf(side, part, value, 'taken');
        return isDecisive ? [taken, taken + 1] : [taken];
      }),
    );
  }

  /** The changed parts that have not decided their branch both ways. */
  undecided(reached: [Set<number>, Set<number>]): UndecidedPart[] {
    return ([1, 0] as const).flatMap((side) =>
      this.parts[side].flatMap((placed) =>
        [true, false].flatMap((value) => {
          const way = this.numberOf(side, placed.part, value, 'decisive');
          const isOpen = this.wanted[side].includes(way) && !reached[side].has(way) && this.isChanged(side, placed);
          const line = this.outlines[side].statements[placed.statement]?.line ?? 1;
          const isWorkedOutIn = (run: Observation) => valuesOf(placed.part, run).length > 0;
          return isOpen ? { side, line, text: placed.part.text, value, isWorkedOutIn } : [];
        }),
      ),
    );
  }

  private isChanged(side: Side, { part, key, company, shape, arms }: Placed): boolean {
    const [own, others] = [this.parts[side], this.parts[side === 0 ? 1 : 0]];
    const twins = others.filter((each) => each.key === key);
    const isJoinedAnew = twins.some((each) => each.company === company) && !twins.some((each) => each.shape === shape);
    // A part that one condition has lost may still stand in another.
    const isLost = company !== key && twins.length < own.filter((each) => each.key === key).length;
    // A statement is reached by either arm, so an edit to one is tried only once the choice has gone both ways.
    const choosesAnew = arms !== undefined && !twins.some((each) => each.arms === arms);
    return twins.length === 0 || isJoinedAnew || isLost || choosesAnew || wordsOf(part.text).some(this.names.isEdited);
  }

  private numberOf(side: Side, { part }: ConditionPart, value: boolean, how: 'taken' | 'decisive'): number {
    return this.outlines[side].statements.length + 4 * part + 2 * Number(value) + Number(how === 'decisive');
  }

  /** What has to happen just before a part is worked out. */
  private enablerOf(side: Side, { around, statement }: Placed): number {
    const { join, at = 0 } = around.find((each) => each.at > 0) ?? {};
    let [earlier, value] = [join?.of[at - 1], join?.join === 'and'];
    for (; earlier && 'join' in earlier; earlier = earlier.of.at(-1)) if (earlier.join === 'not') value = !value;
    return earlier ? this.numberOf(side, earlier, value, 'taken') : statement;
  }

  private place(side: Side): Placed[] {
    return (this.outlines[side].conditions ?? []).flatMap(({ statement, test, arms }) => {
      const leaves = partsOf(test, []).map((each) => ({ ...each, ...this.keyOf(each.part.text) }));
      const shapeOf = (each: Test, isNegated: boolean): string => {
        if (!('join' in each)) return `${isNegated !== this.keyOf(each.text).isNegated}${this.keyOf(each.text).key}`;
        const inner = each.of.map((part) => shapeOf(part, isNegated !== (each.join === 'not')));
        return each.join === 'not' ? inner.join() : `${(each.join === 'and') !== isNegated}(${inner.sort()})`;
      };
      // A condition that is turned round as a whole, with its branches, has the same parts.
      const [shape = ''] = [true, false].map((each) => shapeOf(test, each)).sort();
      const company = leaves
        .map(({ key }) => key)
        .sort()
        .join(' ');
      return leaves.map((each) => ({ ...each, statement, company, shape, arms: arms && this.keyOf(arms).key }));
    });
  }

  private keyOf(text: string): Pick<Placed, 'key' | 'isNegated'> {
    const plain = negations.reduce((rest, [pattern, affirmed]) => rest.replace(pattern, affirmed), text);
    const pieces = plain.match(/(['"`]).*?\1|\.?[\p{L}_$][\p{L}\p{N}_$]*\(?|\S/gu) ?? [];
    const key = pieces.map((each) => (/^[\p{L}_$][^(]*$/u.test(each) && this.names.isOneSided(each) ? '_' : each));
    return { key: key.join(''), isNegated: plain !== text };
  }
}

const wordsOf = (text: string): string[] => text.match(/[\p{L}_$][\p{L}\p{N}_$]*/gu) ?? [];

const valuesOf = ({ part }: ConditionPart, run: Observation | undefined): boolean[] =>
  [true, false].filter((value) => run?.decided?.includes(2 * part + Number(value)));

const partsOf = (test: Test, around: Placed['around']): Pick<Placed, 'part' | 'around'>[] =>
  'join' in test
    ? test.of.flatMap((each, at) => partsOf(each, [{ join: test, at }, ...around]))
    : [{ part: test, around }];

/** A part that nothing worked out may have been either. */
function canBe(test: Test, value: boolean, seen: Seen): boolean {
  if (!('join' in test)) return seen(test).length === 0 || seen(test).includes(value);
  if (test.join === 'not') return test.of.every((each) => canBe(each, !value, seen));
  return test.of[(test.join === 'and') === value ? 'every' : 'some']((each) => canBe(each, value, seen));
}
