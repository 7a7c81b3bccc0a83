import type { Choice } from '../../languages/observations';
import type { Statement } from '../../languages/running';
import { elementKey, unnamedKey } from '../../languages/value-paths';
import type { RunPlan, ValuePlan } from '../../languages/value-plans';
import { choicesOf, isFailure, type PairedRun, type Side, settledPlan, type VersionPair } from '../checks/version-pair';
import { Boundaries } from './boundaries';
import { standIn } from './examples';
import { emptyLike, FreshValues } from './fresh-values';
import { mutate, offerOf } from './mutate';
import { Nudges } from './nudges';
import { isEnumerated } from './plausible-offers';
import type { Random } from './random';
import { isContent, isDerived, subjectOf, ValueTree } from './value-tree';

interface Edge {
  value: ValuePlan;
  text: string;
  interest: number;
  tries: number;
}

/** Proposes plans near those that got to the changed lines, to try the edges of what happens there. */
export class Variations {
  private readonly fresh: FreshValues;
  private readonly nudges: Nudges;
  private readonly boundaries: Boundaries;
  private readonly nearSlots: Set<string>;
  /** The constants that only one version has. */
  private readonly changedLiterals: ValuePlan[];
  private readonly edges = new Map<string, Edge[]>();

  constructor(
    private readonly versionPair: VersionPair,
    /** The changed statements of each side, and the conditions that guard them. */
    private readonly changed: [Statement[], Statement[]],
    private readonly random: Random,
  ) {
    const literals = versionPair.loaded.programs.flatMap((program) => program.literals);
    const texts = literals.map((each) => JSON.stringify(each));
    this.changedLiterals = literals.filter((_, at) => texts.filter((text) => text === texts[at]).length === 1);
    this.fresh = new FreshValues(literals, random);
    this.nudges = new Nudges(this.fresh, random);
    this.boundaries = new Boundaries(versionPair.offers, changed, (each) => this.nearness(each), random);
    this.nearSlots = new Set(changed.flat().flatMap(({ slots }) => slots));
  }

  of(lead: PairedRun): RunPlan {
    const { random } = this;
    const plan = settledPlan(lead);
    const turn = random.next();
    const anew: RunPlan = { ...plan, prefer: 'weighted', seed: random.below(2 ** 31) };
    if (!lead.fits && turn < 0.7) return this.repaired(lead) ?? { ...anew, values: {} };
    if (turn < 0.12) return { ...anew, values: {}, slots: {} };
    const choices = choicesOf(lead);
    const tree = new ValueTree(choices);
    const values = { ...plan.values };
    if (this.nudge(tree, values)) return { ...plan, values: tree.withoutConclusions(values) };
    if (turn < 0.42 && this.refresh(tree, values)) return { ...anew, values: tree.withoutConclusions(values) };
    if (turn < 0.55 && this.boundaries.approach(lead, this.openAmong(choices), values)) return { ...plan, values };
    const count = random.pick([1, 2, 3], (each) => 1 / each) ?? 1;
    for (let step = 0; step < count; step++) this.tryEdge(choices, values);
    return { ...(random.next() < 0.3 ? anew : plan), values: tree.withoutConclusions(values) };
  }

  /** Moves one input by just as much as a comparison on these lines fell short, or makes it resemble another. */
  towards(lead: PairedRun, lines: number[]): RunPlan | undefined {
    const plan = settledPlan(lead);
    const [tree, values] = [new ValueTree(choicesOf(lead)), { ...plan.values }];
    const open = this.openAmong(tree.choices);
    const isMoved =
      (this.random.next() < 0.5 && this.boundaries.approach(lead, open, values, lines)) ||
      this.nudges.apply(open, tree, values, (each) => this.nearness(each));
    return isMoved ? { ...plan, values } : undefined;
  }

  /** With a stand-in in every slot that may hold one, but for the numbers and texts that real functions insist on. */
  ofStandIns(base: RunPlan): RunPlan {
    const slots = Object.entries(this.versionPair.offers).filter(
      ([name, { sturdiest }]) => this.mayStandIn(name) && !['int', 'float', 'str', 'bytes'].includes(sturdiest.kind),
    );
    return { ...base, prefer: 'sturdiest', slots: Object.fromEntries(slots.map(([name]) => [name, standIn])) };
  }

  private mayStandIn(slot: string): boolean {
    return offerOf(slot, this.versionPair.offers)?.candidates.some(({ value }) => value.kind === 'object') ?? false;
  }

  private repaired(lead: PairedRun): RunPlan | undefined {
    const side: Side = isFailure(lead.old.observation) ? 0 : 1;
    const trial = side === 0 ? lead.old : lead.new;
    // The culprit may have come by a way that the outline does not show, and a stand-in can do whatever is asked.
    const plain = trial.observation.choices.filter(
      (each) => !each.options && each.value.kind !== 'object' && this.mayStandIn(each.slot),
    );
    const blamed = trial.observation.advice?.blamed ?? [];
    const culprit = this.random.pick(plain, ({ value }, index) => (index + 1) * (blamed.includes(value.kind) ? 10 : 1));
    if (culprit && this.random.next() < 0.35) {
      const plan = settledPlan(lead);
      return { ...plan, prefer: 'sturdiest', values: { ...plan.values, [culprit.key]: standIn } };
    }
    const at = trial.observation.line ?? 0;
    const failed = this.versionPair.loaded.programs[side]?.statements.findLast(({ line }) => line <= at);
    return failed && mutate(trial, { kind: 'error', statements: [failed] }, this.versionPair.offers, this.random);
  }

  /** Gives one value or answer an alternative: one near the change, and one that has been tried least. */
  private tryEdge(choices: Choice[], values: RunPlan['values']): void {
    const appeal = ({ interest, tries }: Edge) => interest / (1 + tries) ** 2;
    const choice = this.random.pick(
      choices,
      (each) => this.nearness(each) * this.edgesOf(each).reduce((sum, edge) => sum + appeal(edge), 0),
    );
    const current = JSON.stringify(choice?.value);
    const edge = choice && this.random.pick(this.edgesOf(choice), (each) => (each.text === current ? 0 : appeal(each)));
    if (!edge) return;
    edge.tries++;
    values[choice.key] = edge.value;
    // A sum overflows, and two boxes come apart, only if both numbers are large.
    const isExtreme =
      edge.value.kind === 'int' &&
      this.versionPair.slot(choice.slot)?.oddities?.some((each) => JSON.stringify(each) === edge.text);
    const peers =
      isExtreme && edge.tries % 2 === 1 ? choices.filter((each) => !each.options && each.value.kind === 'int') : [];
    for (const { key } of peers) values[key] = edge.value;
  }

  private edgesOf(choice: Choice): Edge[] {
    const name = `${choice.value.kind} ${choice.slot}`;
    const edges =
      this.edges.get(name) ??
      this.alternatives(choice).map((value) => {
        const isEdge = ['raise', 'none'].includes(value.kind) || isEmpty(value) || this.changedLiterals.includes(value);
        return { value, text: JSON.stringify(value), interest: choice.options || isEdge ? 4 : 1, tries: 0 };
      });
    this.edges.set(name, edges);
    return edges;
  }

  private alternatives(choice: Choice): ValuePlan[] {
    const { slot, options, value } = choice;
    if (options || isDerived(choice)) return options ?? [];
    const offered = offerOf(slot, this.versionPair.offers)?.candidates.map(({ value }) => value) ?? [];
    const isOpen = !isEnumerated(this.versionPair.slot(slot));
    return [...offered, ...this.changedLiterals.filter((each) => isOpen && each.kind === value.kind)];
  }

  private nearness(choice: Choice): number {
    const { line } = choice;
    const isHere = this.changed.some((side) => side.some((each) => each.line <= line && line <= each.endLine));
    return this.nearSlots.has(subjectOf(choice)) ? 8 : isHere ? 3 : 1;
  }

  /** Code that works on plain data gets more of these than code that works on stand-ins. */
  private nudge(tree: ValueTree, values: RunPlan['values']): boolean {
    const { choices } = tree;
    const plain = this.openAmong(choices).filter(({ value }) => value.kind !== 'object');
    if (this.random.next() >= 0.25 * (plain.length / Math.max(1, choices.length))) return false;
    this.fresh.restyle();
    return this.nudges.apply(plain, tree, values, (each) => this.nearness(each));
  }

  private openAmong(choices: Choice[]): Choice[] {
    return choices.filter(({ options, slot }) => !options && !isEnumerated(this.versionPair.slot(slot)));
  }

  /** Keeps the types, which are known to work, and changes the contents. False if there is nothing to change. */
  private refresh(tree: ValueTree, values: RunPlan['values']): boolean {
    const { random, fresh } = this;
    fresh.restyle();
    const open = this.openAmong(tree.choices);
    const known = new Map(open.map((each) => [each.key, this.modelOf(each)]));
    const share = random.pick([1, 1, 0.4]) ?? 1;
    // A list of operators or tags works only if each of them is one that the code names.
    const keepsToNamed = random.next() < 0.4;
    let changed = false;
    // The elements of a collection all follow the first that it had.
    const fill = (key: string, model: string) => {
      const earlier = known.get(model);
      if (!earlier) return;
      const source = tree.at(model);
      const named = (this.versionPair.slot(source?.slot ?? '')?.values ?? []).filter(({ kind }) => kind === 'str');
      const isNamed = keepsToNamed && earlier.kind === 'str' && source && isContent(source);
      const value = (isNamed && random.pick(named)) || fresh.like(earlier);
      changed ||= value !== earlier;
      values[key] = value;
      const count = 'length' in value ? value.length : 0;
      for (let at = 0; at < count; at++) fill(elementKey(key, at), elementKey(model, value.kind === 'tuple' ? at : 0));
      const keys = value.kind === 'dict' ? (value.moreKeys ?? 0) : 0;
      for (let at = 0; at < keys; at++) fill(unnamedKey(key, at), unnamedKey(model, 0));
    };
    const isElement = ({ path }: Choice) => path?.step.kind === 'element' && 'length' in (known.get(path.owner) ?? {});
    for (const each of open) if (!isElement(each) && random.next() < share) fill(each.key, each.key);
    return changed;
  }

  /** A stand-in or a named constant has no contents to change, so as a first element it may give way to plain data. */
  private modelOf({ path, slot, value }: Choice): ValuePlan {
    const isFirst = path?.step.kind === 'element' && path.step.index === 0;
    if (!isFirst || !['object', 'reference', 'literal'].includes(value.kind)) return value;
    const plain = (offerOf(slot, this.versionPair.offers)?.candidates ?? []).filter((each) =>
      ['int', 'float', 'str'].includes(each.value.kind),
    );
    return (this.random.next() < 0.5 && this.random.pick(plain, ({ weight }) => weight)?.value) || value;
  }
}

const isEmpty = (value: ValuePlan) => JSON.stringify(emptyLike(value)) === JSON.stringify(value);
