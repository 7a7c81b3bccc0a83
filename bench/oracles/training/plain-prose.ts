import { join } from 'node:path';
import { Random } from '../../../engine/experiments/inputs/random';
import type { Question } from '../../../engine/features/oracles/grammar/scope';
import { Reader } from '../../../engine/features/oracles/scorers/built-in/moves';
import type { Scorer } from '../../../engine/features/oracles/scorers/scorer';
import { suggestFiles } from '../../../engine/features/oracles/suggest-files';
import { fetchLibrary, type Library } from '../../oracle-checks/libraries';
import type { Lesson } from './generate';

/** Joda-Time is under the Apache licence 2.0, and the others under the MIT licence. None is measured on. */
export const proseLibraries: Library[] = [
  {
    name: 'joda-time-2.12.7',
    release: 'joda-time:joda-time:2.12.7',
    registry: 'maven',
    source: 'src/main/java/org/joda/time/format',
  },
  { name: 'more-itertools', release: 'more-itertools==10.2.0', registry: 'pypi', source: 'more_itertools' },
  { name: 'es-toolkit', release: 'es-toolkit@1.31.0', registry: 'npm', source: 'dist/array' },
];

const mostEach = 900;
/** A sentence with none of these words is taken to hold no oracle. That labels it with no one reading it. */
const cues = new Set(
  `must should cannot not never always if iff when whenever unless whether raise raises raised throw throws thrown null
   between range within from positive negative nonnegative empty true false this self than least most > < >= <=`.split(
    /\s+/,
  ),
);

export const hasCue = ({ words }: Question): boolean => words.some(({ plain }) => cues.has(plain));

/** All that a scorer would be asked about a library. */
export async function questionsOf(library: Library): Promise<Question[]> {
  const questions: Question[] = [];
  const scorer: Scorer = {
    name: 'collector',
    origin: 'predicted',
    read(question) {
      questions.push(question);
      return [];
    },
  };
  const cwd = await fetchLibrary(library);
  await suggestFiles({ cwd, paths: [join(cwd, library.source)] }, { scorer });
  return questions;
}

/** Real sentences that hold nothing, which show the reader what prose is like. */
export async function plainProse(): Promise<Lesson[]> {
  const random = new Random(0);
  const lessons: Lesson[] = [];
  for (const library of proseLibraries) {
    const plain = (await questionsOf(library)).filter(
      (each) => each.sentence.part.slot !== 'throws' && each.words.length > 2 && !hasCue(each),
    );
    const found = new Map(plain.map((question) => [question.sentence.text, { question, order: random.next() }]));
    const drawn = [...found.values()].sort((a, b) => a.order - b.order).slice(0, mostEach);
    lessons.push(...drawn.map(({ question }) => passOver(new Reader(question))));
  }
  return lessons;
}

function passOver(reader: Reader): Lesson {
  const places = Array.from({ length: reader.phrases.length + 1 }, (_, at) => ({ ...reader.start, at }));
  return { reader, steps: places.map((from) => ({ from, move: 'next' })), holdsOracle: false };
}
