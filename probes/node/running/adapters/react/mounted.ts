import type { Caller } from '../../calls';
import type { Callable, Made } from '../../hooks';
import { ownName } from '../../source/names';
import { standInOf } from '../../values/invented';
import { spell } from '../../values/snapshots';
import { Subscriptions } from '../../values/subscriptions';
import type { World } from '../../values/world';
import { asText } from './jsx';
import type { Context, Library, Provide } from './library';
import { Stage } from './stage';
import { componentClassOf, isHookName } from './usage';

/** A prop, an argument or a context that whoever uses the component may change. */
interface Input {
  name: string;
  change(key: string): unknown;
}

/** The target as its users have it: a component on a page, or a hook inside one. */
export class Mounted {
  readonly stage: Stage;
  readonly isHook: boolean;
  /** What the hook gave in its last render. */
  answer: unknown;
  private readonly contexts = new Map<Context, Input & { value: unknown }>();
  private above: { provide: Provide } = { provide: (context, first) => this.provide(context, first) };
  private tree: () => unknown = () => null;

  constructor(
    private readonly world: World,
    private readonly library: Library,
    private readonly caller: Caller,
  ) {
    this.stage = new Stage(world, library);
    this.isHook = isHookName(world.program.target && ownName(world.program.target));
    world.subscriptions = new Subscriptions();
  }

  mount(made: Made): void {
    const { world, caller } = this;
    const { React } = this.library;
    const { target } = world.program;
    const owner = target && componentClassOf(target);
    if (owner) caller.given.set('props', world.supply('props', world.slots.get('.props'), { kind: 'object' }));
    else caller.supplyArguments();
    // The name holds it with its wrappers, such as `memo`.
    const name = owner ?? (target && ownName(target)) ?? '';
    const wrapped = world.program.units.byName.has(name) ? world.lookUp(name) : undefined;
    const component = owner || (!standInOf(wrapped) && Object(wrapped).$$typeof) ? wrapped : undefined;
    const plain = (props: object) => asText((made.function as Callable)(props, ...caller.arguments().slice(1)));
    const user = () => {
      this.answer = Reflect.apply(made.function as Callable, undefined, caller.arguments());
      return null;
    };
    this.tree = () =>
      this.isHook
        ? React.createElement(user)
        : React.createElement(component ?? plain, this.propsOf([...caller.given.values()][0]));
    this.render();
    this.stage.flush();
  }

  render(): void {
    this.stage.render(this.tree(), this.above);
  }

  unmount(): void {
    this.answer = undefined;
    this.tree = () => null;
    this.render();
  }

  /** What its user sees of it. */
  view(): unknown {
    return this.isHook ? this.answer : this.stage.view();
  }

  inputs(): Input[] {
    return [...this.caller.inputs(), ...this.contexts.values()];
  }

  /** A stand-in does not know its own members, but the code names those that matter. */
  private propsOf(given: unknown): object {
    const { key: _, ...props } = Object(given);
    const named = standInOf(given)?.slot.hints;
    for (const name of named ? [...named.keys, ...named.methods] : []) props[name] = Object(given)[name];
    return props;
  }

  /** A context with no value of its own gets one. Any context may change later. */
  private provide(context: Context, first: unknown): unknown {
    const { world } = this;
    const known = this.contexts.get(context);
    if (known) return known.value;
    const name = world.numbered(
      `the context${first instanceof Object || first === undefined || first === null ? '' : ` of ${spell(first)}`}`,
    );
    const another = (key: string, value: unknown): unknown => {
      if (typeof value === 'boolean') return !value;
      if (typeof value === 'number') return value + 1;
      if (typeof value === 'string') return world.loaded.constants.texts.find((each) => each !== value) ?? value;
      if (!first || Object.getPrototypeOf(first) !== Object.prototype)
        return first ?? world.make.standIn(key, world.slots.get('useContext()'));
      // The functions of a default do nothing, whereas a provider's are the point of calling them.
      const parts = Object.entries(first).map(([field, part]) => [
        field,
        typeof part === 'function' || part === null || part === undefined
          ? world.supply(`${key}.${field}`, world.slots.get(`.${field}`))
          : key === name || part instanceof Object
            ? part
            : another(key, Object(held.value)[field]),
      ]);
      return Object.fromEntries(parts);
    };
    const change = (key: string) => {
      held.value = another(key, held.value);
      this.above = { ...this.above };
      return held.value;
    };
    const held: Input & { value: unknown } = { name, change, value: first };
    if (typeof first === 'object' || first === undefined) held.value = another(name, first);
    this.contexts.set(context, held);
    return held.value;
  }
}

/** Hooks work only inside a render, so any other code that calls them is run as the first render of a component. */
export function insideRender(stage: Stage, { React }: Library, world: World, work: () => unknown): unknown {
  let answer: { value: unknown } | { error: unknown } | undefined;
  const once = () => {
    try {
      answer ??= { value: work() };
    } catch (error) {
      answer = { error };
    }
    return null;
  };
  const provide: Provide = (_, first) => first ?? world.supply('useContext()', world.slots.get('useContext()'));
  stage.render(React.createElement(once), { provide });
  stage.flush();
  if (answer && 'error' in answer) throw answer.error;
  return answer?.value;
}
