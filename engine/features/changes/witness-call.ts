import type { Finding } from '../../experiments/checks/version-pair';
import type { RecordedFinding } from '../../experiments/recorded/search-recorded';
import type { WitnessWriter } from '../../languages/test-writer';
import type { Witness } from '../../reports/check';

const longestInline = 40;

/** A short value stands in the call itself, and any other goes by its name among the inputs. */
function textOf({ inputs }: Witness, key: string): string {
  const value = inputs.find(({ name }) => name === key)?.value;
  return value && value.length <= longestInline && !/^<|; |\n|<\w*\s?object>/.test(value) ? value : key;
}

export function withCall(
  witness: Witness,
  name: string,
  { invented, recorded }: { invented?: Finding; recorded?: RecordedFinding },
  writer: WitnessWriter,
): Witness {
  const keys = witness.inputs.map((each) => each.name);
  const receiver = /^(self|cls|this)$/.test(keys[0] ?? '') ? keys.shift() : undefined;
  const made = {
    receiver: receiver ?? null,
    arguments: keys.map((key) => ({ key, prefix: '' })),
    form: 'plain' as const,
  };
  const call = recorded ? made : invented?.old.observation.details?.call;
  // The fields of a recorded instance are not what its constructor takes.
  const shown = (key: string) =>
    recorded && /^[A-Z]\w*\(\w*[=)]/.test(textOf(witness, key)) ? key : textOf(witness, key);
  return call ? { ...witness, call: writer.call(witness.recorded?.function ?? name, call, shown) } : witness;
}

/** An expression with the inputs that it names written in. */
export const withValues = (expression: string, witness: Witness): string =>
  expression.replace(/(?<![\w.'"])\w+(?![\w=:(.'"])/g, (word) => textOf(witness, word));
