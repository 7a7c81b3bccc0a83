import type { WitnessWriter } from '../../languages/test-writer';
import type { CallLog } from './call-log';
import type { MadeCall } from './made-call';

/** A replayed call on one line, for people. Only an object that takes several statements gets a variable. */
export function callText({ observation: { details } }: MadeCall, log: CallLog, writer: WitnessWriter): string {
  const { call, injected = [], constructed = {}, declared = {} } = details ?? {};
  const name = log.watch.target.qualifiedName;
  if (!call) return name;
  const keys = [...(call.receiver ? [call.receiver] : []), ...call.arguments.map(({ key }) => key)];
  const variableOf = (key: string) => (/^(self|this)$/.test(key) ? 'instance' : key);
  const isNamed = (key: string) => (constructed[key]?.length ?? 0) > 1 || !keys.includes(key);
  const setup = Object.entries(constructed)
    .filter(([key, statements]) => /^[\w$]+$/.test(key) && statements.length > 0 && isNamed(key))
    .flatMap(([key, [making = '', ...steps]]) => {
      const own = steps.map((step) => step.replace(/(?<![\w$.'"])(self|this)(?=\.)/g, 'instance'));
      const isVariable = key in declared || keys.includes(key);
      return [isVariable ? [declared[key], variableOf(key), '=', making].filter(Boolean).join(' ') : making, ...own];
    });
  // Among overloads, a bare null may mean any.
  const typed = (key: string, text: string) => (text === 'null' && declared[key] ? `(${declared[key]}) null` : text);
  const textOf = (key: string) =>
    isNamed(key)
      ? variableOf(key)
      : typed(key, constructed[key]?.[0] ?? injected.find(({ identity }) => identity === key)?.value ?? key);
  return [...setup, writer.call(name, withoutLeftOut(call, log), textOf)].join('; ');
}

/** Those at the end need not be written. */
export function withoutLeftOut<Call extends { arguments: { key: string }[] }>(call: Call, { leftOut }: CallLog): Call {
  return {
    ...call,
    arguments: call.arguments.slice(0, call.arguments.findLastIndex(({ key }) => !leftOut.has(key)) + 1),
  };
}
