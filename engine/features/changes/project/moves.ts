import type { Definition } from '../../../languages/definitions';
import { formOf, groupBy, isFunction, lastName } from '../definition-keys';
import { areAlike, type Pair, pairFunctions } from '../pairing';

/** A file's definitions in both versions. A file that was renamed has another `oldPath`. */
export interface FileDefinitions {
  path: string;
  oldPath: string;
  definitions: [Definition[], Definition[]];
}

/** One function in both versions, and the files that hold it. */
export interface Counterparts {
  pair: Pair;
  from: FileDefinitions;
  to: FileDefinitions;
}

/** Pairs the functions of all edited files. One that keeps its name in another file comes before a guess at a rename. */
export function pairAcross(files: FileDefinitions[]): Counterparts[] {
  const taken = new Set<Definition>();
  const found: Counterparts[] = [];
  const take = (each: Counterparts) => {
    found.push(each);
    for (const definition of each.pair) taken.add(definition);
  };
  const strays = (side: 0 | 1) =>
    files.flatMap((file) => {
      const namesakes = new Set(file.definitions[1 - side]?.filter(isFunction).map(({ name }) => name));
      const own = file.definitions[side].filter((each) => isFunction(each) && !namesakes.has(each.name));
      return own.filter((each) => !taken.has(each)).map((definition) => ({ file, definition }));
    });
  const moveBy = (keyOf: (each: Definition) => string, matches: (old: Definition, now: Definition) => boolean) => {
    const candidates = groupBy(strays(0), ({ definition }) => keyOf(definition));
    for (const { file, definition: now } of strays(1)) {
      const old = candidates
        .get(keyOf(now))
        ?.find((each) => each.file !== file && !taken.has(each.definition) && matches(each.definition, now));
      if (old) take({ pair: [old.definition, now], from: old.file, to: file });
    }
  };
  const headerOf = ({ steps }: Definition) => steps[0]?.form ?? '';
  moveBy(
    (each) => `${each.name}\n${each.decorators}`,
    (old, now) => headerOf(old) === headerOf(now) || areAlike(old, now),
  );
  moveBy(formOf, ({ steps }) => steps.length > 1);
  for (const file of files) {
    const [before = [], after = []] = file.definitions.map((side) => side.filter((each) => !taken.has(each)));
    for (const pair of pairFunctions(before, after)) take({ pair, from: file, to: file });
  }
  moveBy(lastName, areAlike);
  moveBy(headerOf, areAlike);
  return found;
}
