const targets = new WeakMap<object, object>();

/** The function that this one was bound from, if it takes the same arguments. Otherwise the function itself. */
export const unbound = (callback: unknown): object => targets.get(callback as object) ?? (callback as object);

/** A bound function does not say what it calls, and its arguments have to be invented from that. */
export function watchBinding(): void {
  const real = Function.prototype.bind;
  Function.prototype.bind = function bind(this: () => unknown, ...given: unknown[]) {
    const bound = Reflect.apply(real, this, given);
    if (given.length <= 1) targets.set(bound, unbound(this));
    return bound;
  };
}
