import { isBuiltin } from 'node:module';
import { anything, type Variant } from '../../../../engine/languages/typescript/types/shapes';
import type { Piece } from '../../../../engine/languages/uses/sketch';
import type { Code, Outer } from '../../../../engine/languages/uses/uses';
import type { Node } from '../source/ast';
import { ownerOf, type Program } from '../source/program';
import type { ShapeReader } from '../types/declared-shapes';
import { isRealGlobal, moduleKey } from '../values/keys';
import { gatheredPrefix, Sketch } from './sketch';
import { modulePrefix } from './sketch-expressions';
import type { Slot, Slots } from './slots';

const anyList: Variant[] = [{ kind: 'list', of: anything }];

/** One program as the engine reads it. Each slot is given its declared type as the reading comes to it. */
export class TypedCode implements Code {
  readonly number: number;
  readonly sketch: Sketch;
  readonly fragment: Piece[];
  readonly target: Piece | undefined;
  readonly needed: string[];
  private readonly declared = new Set<Node>();

  constructor(
    private readonly program: Program,
    private readonly slots: Slots,
    private readonly shapes: ShapeReader,
    keys: string[],
  ) {
    const { number, fragment, target } = program;
    this.number = number;
    this.sketch = new Sketch(program, keys);
    this.fragment = this.sketch.block(fragment);
    this.target = target && this.sketch.function(target);
    // The methods that it calls on `this` have their own demands on the fields.
    this.needed =
      ownerOf(target ?? fragment[0])
        ?.split('.')
        .slice(0, 1) ?? [];
  }

  outer(name: string): Outer {
    const prefix = [modulePrefix, gatheredPrefix].find((each) => name.startsWith(each));
    if (prefix || name === 'this') return { slot: name.slice(prefix?.length) };
    const { byName, imports, declarations, reassigned } = this.program.units;
    const [statements, imported, isVariable] = [byName.get(name), imports.get(name), reassigned.has(name)];
    const isPart = imported && !['*', 'default'].includes(imported.name);
    const isStandard = imported ? !isPart && isBuiltin(imported.from) : !declarations.has(name) && isRealGlobal(name);
    const own = isPart ? `.${imported.name}` : imported ? moduleKey(imported.from) : name;
    const isReal = statements ? !isVariable : isStandard;
    return { slot: isReal ? undefined : own, statements: statements && this.sketch.block(statements), isVariable };
  }

  declare(subject: Piece | string, { name }: { name: string }): void {
    const slot = this.slots.get(name);
    const node =
      typeof subject === 'string' ? this.program.units.declarations.get(subject) : this.sketch.parameters.get(subject);
    if (typeof subject !== 'string' && node) this.declareParameter(slot, node);
    else if (node) slot.declare(this.shapes(node));
    if (node?.type === 'RestElement' && !slot.variants) slot.shape = () => anyList;
    if (typeof subject === 'string' && subject.startsWith(gatheredPrefix)) slot.shape ??= () => anyList;
  }

  private declareParameter(slot: Slot, node: Node): void {
    if (this.declared.has(node)) return;
    this.declared.add(node);
    const inner = node.type === 'TSParameterProperty' ? node.parameter : node;
    const isOptional = inner.type === 'AssignmentPattern' || ('optional' in inner && inner.optional === true);
    const variants = this.shapes(node)().filter(({ kind }) => !isOptional || kind !== 'none');
    // An argument that the old callers could leave out stays so, whatever the new signature says.
    const allowed = isOptional || slot.traits.has('optional') ? [...variants, { kind: 'none' as const }] : variants;
    slot.declare(() => allowed);
    if (isOptional) slot.traits.add('optional');
  }
}
