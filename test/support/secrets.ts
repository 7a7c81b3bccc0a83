import { expect } from 'vitest';

/** All made up. No four characters in a row of them occur in Inquest's own words. */
export const madeUp = {
  password: 'Zq7!xK"w9\\vJ#4p',
  word: 'quixzyvwk',
  hook: 'Tq0Zx9KvW3jQ8zXk2VwJ7qZb',
  inAddress: 'Jx5$Qz/8Kw@vZ3q',
  key: 'kZ4qXw8Jv2QzK6xWj9VqZ3kXw7JvQ5zKx1WjV0qYb',
};

export const connectionString = `postgresql://shop:${encodeURIComponent(madeUp.inAddress)}@db.internal:5432/shop`;
export const webhook = `https://hooks.example.com/services/${madeUp.hook}`;

/** Fails if any four characters in a row of a secret show, as they are or as JSON spells them. */
export function expectNoSecret(shown: unknown, secrets: string[] = Object.values(madeUp)): void {
  const text = typeof shown === 'string' ? shown : JSON.stringify(shown);
  const spellings = secrets.flatMap((each) => [each, JSON.stringify(each).slice(1, -1), encodeURIComponent(each)]);
  const pieces = spellings.flatMap((each) => [...each].slice(3).map((_, at) => each.slice(at, at + 4)));
  const places = pieces.map((piece) => text.indexOf(piece)).filter((at) => at >= 0);
  expect(places.slice(0, 3).map((at) => text.slice(Math.max(0, at - 60), at + 60))).toEqual([]);
}
