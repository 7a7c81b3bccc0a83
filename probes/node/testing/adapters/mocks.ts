import { type Adapter, ownField } from './sight';

const mostCalls = 5;

/** A mock function of Jest, Vitest or Sinon is its latest calls. */
export const mocks: Adapter = (value, show) => {
  if (typeof value !== 'function') return undefined;
  const mock = value as { mock?: { calls?: unknown }; args?: unknown };
  const calls = ownField(value, '_isMockFunction') ? mock.mock?.calls : ownField(value, 'isSinonProxy') && mock.args;
  if (!Array.isArray(calls)) return undefined;
  // A mock may have been handed itself.
  const textOf = (given: unknown) => (typeof given === 'function' ? '<function>' : show(given));
  const told = calls.slice(-mostCalls).map((given: unknown[]) => `(${given.map(textOf).join(', ')})`);
  const earlier = calls.length > mostCalls ? [`… ${calls.length - mostCalls} more`] : [];
  return { text: `Mock(${calls.length > 0 ? `calls: ${[...earlier, ...told].join(', ')}` : 'never called'})` };
};
