import type { CallInTest } from '../../../languages/contract-checks';
import type { Bindings, DocumentedFunction } from '../../../languages/contracts';

const constant = /^(true|false|null|None|-?\d+(\.\d+)?|(["'])[^"'\\]*\3)$/i;

/** The source of each parameter that can be read again after the call. Undefined if the arguments do not fit. */
export function bindCall(target: DocumentedFunction, call: CallInTest): Bindings | undefined {
  const positional = call.arguments.filter(({ keyword }) => keyword === undefined);
  const hasRest = target.parameters.some(({ passing }) => passing === 'rest');
  if (target.isAsync !== call.isAwaited || (positional.length > target.parameters.length && !hasRest)) return undefined;
  const { result = '', receiver } = call.bindings;
  const isOverwritten = (text: string) => text.split(/[^\w$.]+/).some((name) => `${name}.`.startsWith(`${result}.`));
  const parameters: Record<string, string> = {};
  for (const [at, { name, passing, defaultValue, type }] of target.parameters.entries()) {
    if (passing === 'rest' || passing === 'keyword-rest') continue;
    const given = call.arguments.find(({ keyword }) => keyword === name) ?? (passing ? undefined : positional[at]);
    if (!given && defaultValue === undefined && !type.optional) return undefined;
    const text = given ? given.text : constant.exec(defaultValue ?? '')?.[0];
    if (text !== undefined && !isOverwritten(text)) parameters[name] = text;
  }
  return { parameters, result, receiver: receiver && !isOverwritten(receiver) ? receiver : undefined };
}

/** The one overload that fits, if there is just one. */
export function chooseOverload(namesakes: DocumentedFunction[], call: CallInTest): DocumentedFunction | undefined {
  const fitting = namesakes.filter((each) => bindCall(each, call));
  const isExact = ({ parameters }: DocumentedFunction) =>
    call.arguments.every(({ typeName }, at) => typeName === undefined || typeName === parameters[at]?.type.name);
  const best = fitting.length > 1 ? fitting.filter(isExact) : fitting;
  return best.length === 1 ? best[0] : undefined;
}
