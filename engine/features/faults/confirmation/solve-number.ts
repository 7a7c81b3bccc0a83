const numbersIn = (text: string) => (text.match(/(?<![\w.])-?\d+(?:\.\d+)?(?!\w)/g) ?? []).map(Number);
const mostDigits = 3;
const mostSolutions = 2;

/** A number in the code, and the message that the test fails with when it has that value. */
export interface Sample {
  value: number;
  message: string;
}

/**
 * The values at which a number that moved between two messages would meet one that stood still, if it moves in step.
 * One that is not round only fits the test.
 */
export function solveNumber(first: Sample, second: Sample): number[] {
  const [before, after] = [numbersIn(first.message), numbersIn(second.message)];
  const pairs = before.slice(0, after.length).map((number, i) => ({ from: number, to: after[i] ?? number }));
  const moved = pairs.find(({ from, to }) => from !== to);
  if (!moved) return [];
  const slope = (second.value - first.value) / (moved.to - moved.from);
  const solutions = pairs
    .filter(({ from, to }) => from === to)
    .map(({ from: wanted }) => Number((first.value + (wanted - moved.from) * slope).toPrecision(8)))
    .filter((value) => value > 0 && value === Number(value.toPrecision(mostDigits)))
    .filter((value) => value !== first.value && value !== second.value);
  return [...new Set(solutions)].slice(0, mostSolutions);
}

const mostTimesAdded = 5;

/** Whether a number that is `written` where `meant` should be would account for the first two numbers of a message. */
export function explainsGap(written: number, meant: number, message: string): boolean {
  const [one, other] = [...new Set(numbersIn(message))];
  if (!one || !other) return false;
  const isClose = (a: number, b: number) => Math.abs(a - b) <= 1e-6 * Math.abs(b);
  // It may be a factor, a surcharge, a discount, a limit, or a price that is added a few times.
  const ratios = [meant / written, (1 + meant) / (1 + written), (1 - meant) / (1 - written)];
  const times = Math.abs((one - other) / (meant - written));
  return (
    ratios.some((ratio) => isClose(ratio, one / other) || isClose(ratio, other / one)) ||
    (Math.min(written, meant) >= 10 && [one, other].includes(meant)) ||
    (Math.max(written, meant) > 10 && times <= mostTimesAdded && isClose(times, Math.round(times)))
  );
}
