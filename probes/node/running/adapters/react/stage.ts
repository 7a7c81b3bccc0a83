import { fragment } from '../../../elements';
import type { Callable } from '../../hooks';
import { element } from '../../outside/elements';
import type { World } from '../../values/world';
import { type HostNode, newContainer, type Props } from './host';
import { placeholder, type Unrendered } from './jsx';
import { type Library, type Provide, type Root, reworded, tasks } from './library';

/** A function among the props of what is shown. */
export interface Handler {
  /** Such as `onClick of <button> Save`. */
  name: string;
  prop: string;
  node: HostNode;
}

const mostTasks = 500;
const longestLabel = 30;
const keepsFalse = /^(aria-|data-|checked$|draggable$|spellCheck$|contentEditable$)/;

/** One tree, rendered by the project's react-dom. */
export class Stage {
  private readonly container: HostNode;
  private readonly root: Root;
  private readonly boundary: unknown;
  private crash: { error: unknown } | undefined;

  constructor(
    private readonly world: World,
    private readonly library: Library,
  ) {
    this.container = newContainer(world);
    this.root = library.createRoot(this.container);
    const note = (error: unknown) => {
      this.crash ??= { error };
    };
    this.boundary = class extends library.React.Component {
      override state = { hasFailed: false };

      static getDerivedStateFromError() {
        return { hasFailed: true };
      }

      componentDidCatch(error: unknown) {
        note(error);
      }

      render() {
        return this.state.hasFailed ? null : this.props.children;
      }
    };
  }

  /** With another `above` than before, whatever reads a context is rendered again. */
  render(tree: unknown, above?: { provide: Provide }): void {
    const { React, above: context } = this.library;
    const provided = React.createElement(context.Provider, { value: above }, tree);
    this.root.render(React.createElement(this.boundary, null, provided));
  }

  /** Lets React do what it has to. Throws what a render or an effect threw. */
  flush(): void {
    this.world.isHandling = false;
    for (let count = 0; tasks.length > 0; count++) {
      if (count === mostTasks) this.world.ending ??= { reason: 'it renders again and again', limit: 'steps' };
      if (count === mostTasks) this.root.unmount();
      tasks.shift()?.();
    }
    this.world.isHandling = this.world.subscriptions !== undefined;
    const { crash } = this;
    this.crash = undefined;
    if (crash) throw reworded(crash.error);
  }

  close(): void {
    this.world.muted(() => {
      for (const work of [() => this.render(null), () => this.flush(), () => this.root.unmount(), () => this.flush()]) {
        try {
          work();
        } catch {
          // The run is over, so its code throws at every statement.
        }
      }
    });
  }

  /** What is on the page, as elements. */
  view(): unknown {
    const all = this.container.childNodes.map(viewOf);
    return all.length > 1 ? element(fragment, null, ...all) : (all[0] ?? null);
  }

  /** In the order of the page. A disabled element has none. */
  handlers(): Handler[] {
    const found: Handler[] = [];
    const search = (node: HostNode): void => {
      const { tag, props } = shownAt(node);
      const text = String(props['aria-label'] ?? props.name ?? props.placeholder ?? node.textContent);
      const label = `<${tag}> ${text.slice(0, longestLabel)}`.trim();
      for (const prop of props.disabled ? [] : Object.keys(props).sort()) {
        if (!/^on[A-Z]/.test(prop) && node.tag !== placeholder) continue;
        const name = `${prop} of ${label}`;
        const namesakes = found.filter((each) => each.name.replace(/ \(\d+\)$/, '') === name).length;
        if (props[prop] instanceof Object)
          found.push({ name: namesakes ? `${name} (${namesakes + 1})` : name, prop, node });
      }
      node.childNodes.forEach(search);
    };
    this.container.childNodes.forEach(search);
    return found;
  }
}

export const shownAt = (node: HostNode): Unrendered =>
  node.tag === placeholder ? (node.props.shown as Unrendered) : { tag: node.tag, props: node.props };

const handler: Callable = () => {};

/** Props that leave the same mark on the page are the same here. Handlers are told apart by calling them. */
function viewOf(node: HostNode): unknown {
  if (node.tag === '#text') return node.nodeValue;
  const { tag, props } = shownAt(node);
  const shown: Props = {};
  for (const [name, value] of Object.entries(props)) {
    if (/^on[A-Z]/.test(name) && typeof value === 'function') shown[name] = handler;
    else if (node.tag === placeholder) shown[name] = value;
    else if (value === null || /^(children|ref|style)$/.test(name) || (value === false && !keepsFalse.test(name)))
      continue;
    else if (name === 'className' && typeof value === 'string')
      shown[name] = value.trim().split(/\s+/).sort().join(' ') || undefined;
    else shown[name] = typeof value === 'number' ? String(value) : value;
  }
  const style = Object.entries(node.style).filter(([, value]) => value !== '');
  if (style.length > 0) shown.style = Object.fromEntries(style.sort());
  if (node.value && !('value' in props)) shown.value = node.value;
  return element(tag, shown, ...node.childNodes.map(viewOf));
}
