import type { Definition } from '../../languages/definitions';

export const isFunction = ({ kind }: Definition): boolean => kind === 'function';
export const lastName = ({ name }: Definition): string => name.slice(name.lastIndexOf('.') + 1);
/** Ends in a dot, or is empty at the top of a file. */
export const ownerOf = ({ name }: Definition): string => name.slice(0, name.lastIndexOf('.') + 1);
export const formOf = ({ decorators, steps }: Definition): string =>
  decorators + steps.map((step) => step.nesting + step.form).join();
export const identityOf = (each: Definition): string => `${each.name} ${formOf(each)}`;

export function groupBy<T>(items: Iterable<T>, keyOf: (item: T) => string): Map<string, T[]> {
  const groups = new Map<string, T[]>();
  for (const item of items) {
    const key = keyOf(item);
    const group = groups.get(key) ?? [];
    group.push(item);
    groups.set(key, group);
  }
  return groups;
}

export const isConstructorOf = (each: Definition, method: Definition): boolean =>
  ownerOf(each) !== '' &&
  ownerOf(each) === ownerOf(method) &&
  /^(__init__|__post_init__|constructor)$/.test(lastName(each));
