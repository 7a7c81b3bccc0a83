import { isSurvey } from '../../../../engine/languages/survey-mark';
import { clip } from '../../../../engine/reports/clip';
import type { Thrown } from '../channel';
import { show } from './values';

const maxMessageLength = 4000;

/** `declared` is the stack of the test's declaration, which stands in when what was thrown has none. */
export function describeThrown(error: unknown, phase: Thrown['phase'], declared = ''): Thrown {
  const { name, message, stack, code, diff, matcherResult, frame }: Record<string, unknown> = Object(error);
  if (typeof message !== 'string') {
    return {
      phase,
      name: 'Error',
      message: typeof error === 'string' ? error : show(error),
      stack: declared,
      assertion: false,
    };
  }
  const assertion =
    matcherResult !== undefined ||
    code === 'ERR_ASSERTION' ||
    /Assertion/.test(String(name)) ||
    /^(\S*expect\S*\(|Snapshot .* mismatched)/.test(message);
  // Vitest cuts the values in a message short, and keeps the whole apart.
  const detail = typeof diff === 'string' && /…|\[ Array|Object \(|mismatched/.test(message) ? diff : frame;
  return {
    phase,
    name: assertion ? 'AssertionError' : String(name ?? 'Error'),
    message: isSurvey(message)
      ? message
      : clip([message, typeof detail === 'string' ? detail : ''].join('\n').trim(), maxMessageLength),
    stack: typeof stack === 'string' ? stack.replace(message, '') : declared,
    assertion,
  };
}
