import { type Adapter, isA, ownField } from './sight';

/** Elements of the DOM and of React, without the trees that they lead to. */
export const elements: Adapter = (value) => {
  if (isA(value, 'Element')) return { text: String(value.outerHTML) };
  if (isA(value, 'Document') || isA(value, 'Window')) return { text: `<${value.constructor.name}>` };
  if (typeof ownField(value, '$$typeof') !== 'symbol' || !Object.hasOwn(value, 'props')) return undefined;
  const type = ownField(value, 'type');
  return { text: `<${typeof type === 'string' ? type : (ownField(type, 'name') ?? '')} … />` };
};
