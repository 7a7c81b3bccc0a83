import { expect, it } from 'vitest';
import { makeProject } from '../../../../support/project';
import { ensures, is, sorted, statusesOf, unchanged, withOracles } from './checking';

const python = `
  def copied(xs: list[int]) -> list[int]:
      return sorted(set(xs))

  def in_place(xs: list[int]) -> list[int]:
      if len(xs) != 1:
          return copied(xs)
      xs.extend([1, 0, 0])
      return xs
`;
const typescript = `
  export const copied = (xs: number[]): number[] => [...new Set(xs)].sort((a, b) => a - b);
  export function inPlace(xs: number[]): number[] {
    if (xs.length !== 1) return copied(xs);
    xs.push(1, 0, 0);
    return xs;
  }
`;
const java = `
  import java.util.*;
  public class Lists {
    public static int[] copied(int[] xs) { return Arrays.stream(xs).distinct().sorted().toArray(); }
    public static List<Integer> inPlace(List<Integer> xs) {
      if (xs.size() != 1) return new ArrayList<>(new TreeSet<>(xs));
      xs.addAll(List.of(1, 0, 0));
      return xs;
    }
  }
`;

it.each([
  ['lists.py', python, 'copied', 'in_place'],
  ['lists.ts', typescript, 'copied', 'inPlace'],
  ['Lists.java', java, 'Lists.copied', 'Lists.inPlace'],
])('sees in %s whether an argument is changed, and a result sorted and distinct', async (file, text, good, bad) => {
  const claims = [unchanged('xs'), sorted('result'), is('result', 'distinct')].map((each) => ensures(each));
  const found = await statusesOf(
    await withOracles(makeProject({ [file]: text }), file, { [good]: claims, [bad]: claims }),
  );
  const statuses = Object.values(found).map((line) => line.replace(/^violated.*/s, 'violated'));
  expect(statuses).toEqual(['holds', 'holds', 'holds', 'violated', 'violated', 'violated']);
});
