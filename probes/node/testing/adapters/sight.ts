/** How a person should see one of a library's values, and the parts of it that code may read. */
export interface Sight {
  text: string;
  parts?: [string, unknown][];
}

/** Undefined for a value that is not the library's. It must change nothing that a test could notice. */
export type Adapter = (value: Record<string, unknown>, show: (value: unknown) => string) => Sight | undefined;

/** A runner may load the tests in a realm of their own, with another `Object`. */
export function isPlain(value: object): boolean {
  const prototype = Object.getPrototypeOf(value);
  return prototype === null || Object.getPrototypeOf(prototype) === null;
}

/** A field that is no getter. */
export const ownField = (value: unknown, name: string): unknown =>
  Object.getOwnPropertyDescriptor(Object(value), name)?.value;

export function ownFields(value: object, most: number): [string, unknown][] {
  return Object.keys(value)
    .slice(0, most)
    .flatMap((key): [string, unknown][] => {
      const descriptor = Object.getOwnPropertyDescriptor(value, key);
      return descriptor && 'value' in descriptor ? [[key, descriptor.value]] : [];
    });
}

export function isA(value: object, className: string): boolean {
  for (let each = Object.getPrototypeOf(value); each; each = Object.getPrototypeOf(each)) {
    if (ownField(ownField(each, 'constructor'), 'name') === className) return true;
  }
  return false;
}
