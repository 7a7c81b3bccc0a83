/** Recorded text is clipped before we see it, so any piece of a secret this long is hidden, not just the whole. */
const fragmentLength = 12;

export function redactor(secrets: string[]): (text: string) => string {
  const short = secrets.filter(({ length }) => length < fragmentLength);
  const fragments = new Set(secrets.flatMap((secret) => fragmentsOf(secret)));
  // Each fragment holds one of these whole, which makes a quick test for the usual text with no secret in it.
  const blocks = secrets.flatMap((secret) => secret.match(new RegExp(`.{${fragmentLength / 2}}`, 'gs')) ?? []);
  return (text) => {
    if (!blocks.some((block) => text.includes(block))) return text;
    let result = '';
    let hiddenUntil = 0;
    for (const [start, fragment] of fragmentsOf(text).entries()) {
      if (!fragments.has(fragment)) continue;
      if (start >= hiddenUntil) result += `${text.slice(hiddenUntil, start)}[secret]`;
      hiddenUntil = start + fragmentLength;
    }
    return short.reduce((rest, secret) => rest.replaceAll(secret, '[secret]'), result + text.slice(hiddenUntil));
  };
}

const fragmentsOf = (text: string): string[] =>
  Array.from({ length: Math.max(0, text.length - fragmentLength + 1) }, (_, start) =>
    text.slice(start, start + fragmentLength),
  );
