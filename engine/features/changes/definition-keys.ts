import type { Definition } from '../../languages/definitions';

type Named = Pick<Definition, 'name'>;

/** A definition that differs between the versions, with the present path of its file. */
export interface Origin extends Pick<Definition, 'name' | 'kind'> {
  path: string;
}

/** Stands for a name whose meaning lies in another file, and has changed. */
export interface Imported extends Definition {
  origins: Origin[];
}

const constructorName = /^(__init__|__post_init__|constructor)$/;

export const isImported = (each: Definition): each is Imported => 'origins' in each;
export const isFunction = ({ kind }: Definition): boolean => kind === 'function';
export const lastName = ({ name }: Named): string => name.slice(name.lastIndexOf('.') + 1);
export const rootName = ({ name }: Named): string => name.split('.')[0] ?? name;
/** What its callers write. A constructor goes by the name of its class. */
export const callName = (each: Named): string =>
  lastName(constructorName.test(lastName(each)) && ownerOf(each) ? { name: ownerOf(each).slice(0, -1) } : each);
/** Ends in a dot, or is empty at the top of a file. */
export const ownerOf = ({ name }: Named): string => name.slice(0, name.lastIndexOf('.') + 1);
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
  ownerOf(each) !== '' && ownerOf(each) === ownerOf(method) && constructorName.test(lastName(each));
