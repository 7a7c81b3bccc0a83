import { World } from '../values/world';

/** The text of an instrumented function is Inquest's, and must not get into what the code computes. */
export function hideInstrumentation(): void {
  const real = Function.prototype.toString;
  const methods = {
    toString(this: () => unknown): string {
      const text = real.call(this);
      const world = World.current;
      if (!world || !text.includes('$iq.')) return text;
      // How a function is written differs after any edit, and is not what it does.
      const written = world.isCompared ? undefined : world.textOf(this);
      if (written) return written;
      if (/^class\b/.test(text)) return `class ${this.name} { /* code */ }`;
      return `${/^async\b/.test(text) ? 'async ' : ''}function () { /* code */ }`;
    },
  };
  Function.prototype.toString = methods.toString;
}
