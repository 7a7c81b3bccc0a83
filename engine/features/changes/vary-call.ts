const literal =
  /(['"])(?:\\.|(?!\1).)*\1|(?<![\w.])\d+(?:\.\d+)?(?![\w.])|(?<![\w\])])\[\s*\]|\b(?:[Tt]rue|[Ff]alse)\b/g;
const opposites: Record<string, string> = { true: 'false', false: 'true', True: 'False', False: 'True' };

/** The same call with one literal a little different, each literal's first variation before any second. */
export function variationsOf(call: string): string[] {
  const ranked = [...call.matchAll(literal)].flatMap(({ 0: text, index }) =>
    neighboursOf(text).map((other, rank) => ({
      rank,
      call: call.slice(0, index) + other + call.slice(index + text.length),
    })),
  );
  return ranked.sort((a, b) => a.rank - b.rank).map((each) => each.call);
}

function neighboursOf(text: string): string[] {
  if (/^['"]/.test(text)) return [`${text.slice(0, -1)} Ab${text[0]}`, `${text[0]}${text[0]}`];
  if (text.startsWith('[')) return ['[2, 3, 1]', '["b", "c", "a"]'];
  if (!/^\d/.test(text)) return [opposites[text] ?? text];
  const value = Number(text);
  return [value + 1, value - 1, value * 7 + 5, 0].map((each) => `(${each.toFixed(text.split('.')[1]?.length ?? 0)})`);
}
