import type { ValuePlan } from '../../../../../engine/languages/value-plans';
import type { Callable } from '../../hooks';
import { quote } from '../../values/keys';
import type { World } from '../../values/world';
import type { HostNode } from './host';
import type { Handler } from './stage';

const usualTexts = ['text', '', ' Two Words ', '12', '-1', '2.5', 'ann@example.com'];
const usualKeys = ['Enter', 'Escape', 'a'];
const longestText = 300;

/** Calls a handler as a user's action would, and then those of the elements around it. */
export function fire(world: World, { prop, node }: Handler, step: string): void {
  const isEdit = /^on(Change|Input)$/.test(prop);
  const isTicked = /^(checkbox|radio)$/.test(String(node.props.type));
  if (isEdit && isTicked) Reflect.set(node, 'checked', !node.props.checked);
  else if (isEdit) node.value = among(world, step, 'value', textsFor(world, node));
  let isStopped = /^on(Mouse|Pointer)(Enter|Leave)$|^onScroll$/.test(prop);
  const known: Record<string, unknown> = {
    target: node,
    type: prop.slice(2).toLowerCase(),
    preventDefault: () => world.event('call', 'event.preventDefault'),
    stopPropagation: () => {
      isStopped = true;
      world.event('call', 'event.stopPropagation');
    },
  };
  const event = eventOf(world, step, known);
  for (let at: HostNode | null = node; at; at = isStopped ? null : at.parentNode) {
    known.currentTarget = at;
    const handler = at.props[prop];
    if (typeof handler === 'function') (handler as Callable)(event);
  }
}

/** Whatever is not `known` of it is invented. */
export function eventOf(world: World, step: string, known: Record<string, unknown> = {}): object {
  const keys = () => [...usualKeys, ...world.loaded.constants.texts.filter((each) => /^([A-Z]\w+|.)$/.test(each))];
  const initial = (name: string) =>
    Object.hasOwn(known, name)
      ? { value: known[name] }
      : /^(key|code)$/.test(name)
        ? { value: among(world, step, 'key', keys()) }
        : undefined;
  return world.make.standIn(`${step}: event`, world.slots.get('the event'), { initial });
}

/** A list offers its options. Otherwise, texts lie on both sides of the numbers in the code, by value and by length. */
function textsFor(world: World, node: HostNode): string[] {
  const optionsIn = (each: HostNode): string[] =>
    each.tag === 'option' ? [String(each.props.value ?? each.textContent)] : each.childNodes.flatMap(optionsIn);
  if (optionsIn(node).length > 0) return optionsIn(node);
  const { texts, numbers } = world.loaded.constants;
  const near = numbers.flatMap((each) => [each - 1, each, each + 1]);
  const long = near.filter((each) => Number.isInteger(each) && each > 0 && each < longestText);
  const all = [...usualTexts, ...near.map(String), ...long.map((each) => 'a'.repeat(each)), ...texts.slice(0, 8)];
  return /^(number|range)$/.test(String(node.props.type)) ? all.filter((each) => !Number.isNaN(Number(each))) : all;
}

function among(world: World, step: string, name: string, texts: string[]): string {
  const options = [...new Set(texts)].map((value): ValuePlan => ({ kind: 'str', value }));
  const chosen = world.chooser.decide(`${step}: ${name}`, options);
  const text = chosen.kind === 'str' ? chosen.value : '';
  world.tell(`${step}: event's ${name}`, quote(text));
  return text;
}
