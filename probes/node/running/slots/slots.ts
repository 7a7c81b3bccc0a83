import { allows, isOpen, meet, type Shape, type Variant } from '../../../../engine/languages/typescript/types/shapes';
import { SlotTable, UsedSlot } from '../../../../engine/languages/uses/slots';
import type { PlainType, ValuePlan } from '../../../../engine/languages/value-plans';

export const everyType: PlainType[] = ['none', 'bool', 'int', 'float', 'str', 'list', 'set', 'dict'];
/** Code that goes through a wide object gets this many of its fields, besides those that it names. */
export const unnamedFields = 3;

/** Where a type is declared, a slot is named by the whole way there (`user.name`), and takes hints from `.name`. */
export class Slot extends UsedSlot {
  shape: Shape | undefined;
  hints: Slot = this;
  /** The open types of the parts that it also serves. */
  readonly served = new Map<string, Shape>();
  private known: { shape?: Shape; variants?: Variant[] } = {};

  get variants(): Variant[] | undefined {
    if (this.known.shape !== this.shape) {
      const all = this.shape?.().flatMap((each) => (each.kind === 'promise' ? each.of() : [each]));
      this.known = { shape: this.shape, variants: all?.length && !isOpen(all) ? all : undefined };
    }
    return this.known.variants;
  }

  /** Whether its type may exclude some of the values that are made for it. Within an object, a type variable may be bound. */
  isUnsure(isWithinObject: boolean): boolean {
    return [...(this.shape ? [this.shape] : []), ...this.served.values()]
      .flatMap((shape) => shape())
      .some((each) => each.isWider || (each.kind === 'any' && (each.isVariable ? isWithinObject : !each.isDeclared)));
  }

  get isPromised(): boolean {
    const declared = this.shape?.();
    if (declared && !isOpen(declared)) return declared.some(({ kind }) => kind === 'promise');
    return this.hints.traits.has('promised');
  }

  override declaresMethod(name: string): boolean {
    return this.variants?.some((each) => each.kind === 'object' && each.fields.has(name)) ?? false;
  }

  declare(shape: Shape): void {
    this.shape = this.shape && this.shape !== shape ? meet(this.shape, shape) : shape;
  }

  /** No compiler checks the types in most comments, and one that rules out every use is simply wrong. */
  dropContradictedType(): void {
    const kinds = this.variants
      ?.map(({ kind }) => (kind === 'number' ? 'int' : kind))
      .filter((kind) => kind !== 'none');
    const isRuledOut = (kind: string) => /^(str|int|bool|list)$/.test(kind) && !this.fits.has(kind as PlainType);
    if (kinds?.length && kinds.every(isRuledOut) && this.fits.size > 0) this.shape = undefined;
  }

  /** Whether its declared type allows what a plan describes. A `reference` is judged by what it turns out to be. */
  admits(plan: ValuePlan): boolean {
    const { variants } = this;
    if (!variants || plan.kind === 'raise' || plan.kind === 'reference') return true;
    if (plan.kind === 'literal' && /^(NaN|Infinity|-0)$/.test(plan.text))
      return variants.some(({ kind }) => kind === 'number');
    if (plan.kind === 'instance') return variants[variantNumber(plan.type)] !== undefined;
    return variants.some((each) => allows(each, plan));
  }
}

/** An `instance` plan names a class, or else one of the variants of its slot's type. */
export const variantPlan = (index: number): ValuePlan => ({ kind: 'instance', type: `#${index}` });
export const variantNumber = (type: string): number => (type.startsWith('#') ? Number(type.slice(1)) : -1);

export class Slots extends SlotTable<Slot> {
  constructor() {
    super((name) => new Slot(name, everyType));
  }

  member(owner: Slot, name: string, variant?: Variant): Slot {
    const field = variant?.kind === 'object' ? variant.fields.get(name) : undefined;
    const shape: Shape | undefined = field?.isOptional ? () => withNothing(field.shape()) : field?.shape;
    // A field that the code never names is used as the values are that it goes through.
    const elements = `${owner.hints.name}[]`;
    const isElement =
      field &&
      owner.hints.traits.has('enumerated') &&
      this.all.has(elements) &&
      !this.all.get(`.${name}`)?.sites.length;
    const hint = isElement ? elements : `.${name}`;
    const slot = this.part(owner, variant, `.${name}`, hint, variant?.kind === 'dict' ? variant.of : shape);
    if (field?.isMethod) slot.traits.add('needs this');
    return slot;
  }

  element(owner: Slot, variant?: Variant, position?: number): Slot {
    const own = `${owner.hints.name}[${position}]`;
    const hint = this.all.has(own) ? own : `${owner.hints.name}[]`;
    if (variant?.kind === 'tuple')
      return this.part(owner, variant, `[${position}]`, hint, variant.elements[position ?? 0]);
    return variant && 'of' in variant
      ? this.part(owner, variant, '[]', `${owner.hints.name}[]`, variant.of)
      : this.get(hint);
  }

  key(owner: Slot, variant?: Variant): Slot {
    return this.part(
      owner,
      variant,
      '<key>',
      `${owner.hints.name}<key>`,
      variant && 'key' in variant ? variant.key : undefined,
    );
  }

  /** `count` is the number of arguments, which may pick another signature than the first. */
  result(callee: Slot, variant?: Variant, count = 0): Slot {
    const { of: first, overload } = variant?.kind === 'function' ? variant : {};
    const shape = overload?.(count) ?? first;
    const suffix = shape === first ? '()' : `<given ${count}>()`;
    return this.part(callee, variant, suffix, `${callee.hints.name.replace(/^\./, '')}()`, shape);
  }

  private part(
    owner: Slot,
    variant: Variant | undefined,
    suffix: string,
    hint: string,
    shape: Shape | undefined,
  ): Slot {
    if (shape && isOpen(shape())) this.get(hint).served.set(owner.name + suffix, shape);
    if (!shape || !variant || isOpen(shape())) return this.get(hint);
    const index =
      owner.variants
        ?.filter((each) => 'of' in each || 'fields' in each || 'elements' in each)
        .indexOf(variant as never) ?? 0;
    const slot = this.get(`${owner.name}${index > 0 ? `<${index}>` : ''}${suffix}`);
    slot.shape ??= shape;
    slot.hints = this.get(hint);
    return slot;
  }
}

const withNothing = (variants: Variant[]): Variant[] =>
  variants.some(({ kind }) => kind === 'none') ? variants : [...variants, { kind: 'none' }];
