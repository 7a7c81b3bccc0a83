import type { Definition } from '../../languages/definitions';

export const isFunction = ({ kind }: Definition): boolean => kind === 'function';
export const lastName = ({ name }: Definition): string => name.slice(name.lastIndexOf('.') + 1);
/** Ends in a dot, or is empty at the top of a file. */
export const ownerOf = ({ name }: Definition): string => name.slice(0, name.lastIndexOf('.') + 1);
export const formOf = ({ decorators, steps }: Definition): string =>
  decorators + steps.map((step) => step.nesting + step.form).join();
export const identityOf = (each: Definition): string => `${each.name} ${formOf(each)}`;
