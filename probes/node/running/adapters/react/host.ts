import { inspect } from 'node:util';
import { inventions, standInOf } from '../../values/invented';
import type { World } from '../../values/world';

export type Props = Record<string, unknown>;

/** React reads or sets these itself, and expects nothing of them at first. */
const ofReact = /^(_|on[a-z]+$|(default)?(value|checked|selected)$|name$|type$|multiple$|disabled$|then$)/i;

/** As much of a DOM node as react-dom needs to build its tree. */
export class HostNode {
  readonly nodeType: number;
  readonly nodeName: string;
  readonly tagName: string;
  readonly namespaceURI = 'http://www.w3.org/1999/xhtml';
  readonly childNodes: HostNode[] = [];
  readonly options = [];
  readonly style: Props = Object.create({
    setProperty(this: Props, name: string, value: unknown) {
      this[name] = value;
    },
  });
  parentNode: HostNode | null = null;
  nodeValue = '';
  innerHTML = '';
  value = '';

  constructor(
    readonly tag: string,
    readonly ownerDocument: object,
  ) {
    this.nodeType = tag === '#text' ? 3 : 1;
    this.nodeName = this.tagName = tag.toUpperCase();
  }

  /** Those of its last render, which React keeps on the node. */
  get props(): Props {
    const key = Object.keys(this).find((each) => /^__react(Props|EventHandlers)\$/.test(each));
    return (key && Reflect.get(this, key)) || {};
  }

  get firstChild(): HostNode | null {
    return this.childNodes[0] ?? null;
  }

  get lastChild(): HostNode | null {
    return this.childNodes.at(-1) ?? null;
  }

  get textContent(): string {
    return this.nodeValue + this.childNodes.map((each) => each.textContent).join('');
  }

  set textContent(text: string) {
    this.childNodes.length = 0;
    if (text !== '') this.appendChild(textNode(text, this.ownerDocument));
  }

  appendChild(child: HostNode): void {
    this.insertBefore(child, null);
  }

  insertBefore(child: HostNode, next: HostNode | null): void {
    child.parentNode?.removeChild(child);
    this.childNodes.splice(next ? this.childNodes.indexOf(next) : this.childNodes.length, 0, child);
    child.parentNode = this;
  }

  removeChild(child: HostNode): void {
    if (this.childNodes.includes(child)) this.childNodes.splice(this.childNodes.indexOf(child), 1);
    child.parentNode = null;
  }

  // Attributes are compared as props.
  setAttribute(): void {}
  setAttributeNS(): void {}
  removeAttribute(): void {}
}

const textNode = (text: unknown, document: object): HostNode =>
  Object.assign(new HostNode('#text', document), { nodeValue: String(text) });

/** An empty container. What the code asks of an element through a ref, such as `focus()`, goes to a stand-in. */
export function newContainer(world: World): HostNode {
  const createElement = (tag: string) => withStandIn(new HostNode(tag, document), world);
  const document: object = {
    nodeType: 9,
    createElement,
    createElementNS: (_: string, tag: string) => createElement(tag),
    createTextNode: (text: unknown) => textNode(text, document),
    addEventListener: () => {},
  };
  return Object.assign(new HostNode('div', document), { addEventListener: () => {} });
}

function withStandIn(node: HostNode, world: World): HostNode {
  const standIn = world.make.standIn(world.numbered(`the ${node.tag}`), world.slots.get('.current'));
  const isInvented = (name: string | symbol): name is string =>
    typeof name === 'string' &&
    !(name in node) &&
    !ofReact.test(name) &&
    (name === 'focus' || world.program.words.has(name));
  const element = new Proxy(node, {
    get: (_, name, receiver) => (isInvented(name) ? Reflect.get(standIn, name) : Reflect.get(node, name, receiver)),
    set: (_, name, value, receiver) =>
      isInvented(name) ? Reflect.set(standIn, name, value) : Reflect.set(node, name, value, receiver),
  });
  const state = standInOf(standIn);
  if (state) inventions.set(element, state);
  // React's own listeners are bound functions. It needs none here, since handlers are called directly.
  const addEventListener = (type: string, listener: { name: string }, ...rest: unknown[]) =>
    listener.name.startsWith('bound ') ||
    Reflect.apply(Reflect.get(standIn, 'addEventListener'), standIn, [type, listener, ...rest]);
  Object.assign(node, { addEventListener });
  Object.defineProperty(node, inspect.custom, { value: () => `<${node.tag}>` });
  return element;
}
