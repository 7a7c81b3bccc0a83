import { hiddenMark } from '../reports/common';
import { PublicText } from './public-text';
import type { Secret } from './secret';
import { SecretIndex, type Sighting, type Span } from './secret-index';

const longestName = 60;

/** The secrets that one request could meet, and how to keep them out of a text. */
export class Secrets {
  private readonly index: SecretIndex;
  /** Reports are sent again as they grow, and prompts repeat the turns before them. */
  private readonly known = new Map<string, Span[]>();

  constructor(
    secrets: Secret[],
    private readonly publicText = new PublicText(),
  ) {
    this.index = new SecretIndex(secrets);
  }

  /** In order, and apart from each other. */
  spansIn(text: string): Span[] {
    const spans = this.known.get(text) ?? this.findSpans(text);
    this.known.set(text, spans);
    return spans;
  }

  /** Keeps the number of lines, which a listing and a diff rely on. */
  hide(text: string): string {
    return replaceSpans(text, this.spansIn(text), (piece) =>
      piece.replace(/(^|\n[-+]?[ \t]*)[^\n]+/g, `$1${hiddenMark}`),
    );
  }

  /** For a text that offsets point into. */
  hideKeepingLength(text: string): string {
    return replaceSpans(text, this.spansIn(text), (piece) => piece.replace(/[^\n]/g, '*'));
  }

  private findSpans(text: string): Span[] {
    const sightings = this.index.sightingsIn(text).filter((each) => !this.isPublic(each, text));
    return merged(sightings.filter((each) => !this.isCutName(each, text, sightings)));
  }

  /**
   * The last letters of `datetime.da…` may begin a secret by chance. They give nothing away if they are in plain sight
   * already: as the start of the name before the dot, or with that name in the project's source.
   */
  private isCutName({ start, end, context, secret }: Sighting, text: string, all: Sighting[]): boolean {
    const piece = text.slice(start, end);
    if (context.end === end || !/^[a-z_]+$/i.test(piece)) return false;
    const owner = /([a-z_]\w*)\.$/i.exec(text.slice(Math.max(0, start - longestName), start))?.[1];
    if (!owner || all.some((other) => other.start < start && other.end >= start - owner.length)) return false;
    if (owner.toLowerCase().startsWith(piece.toLowerCase())) return true;
    return 2 * piece.length <= secret.text.length && this.publicText.isInSource(`${owner}.${piece}`);
  }

  /** What the project itself spells out did not come from its environment alone, and hiding it would garble code. */
  private isPublic({ start, end, context, secret }: Sighting, text: string): boolean {
    const isCut = context.start < start || context.end > end;
    const seen = text.slice(context.start, context.end);
    if (!isCut && this.publicText.isInPath(seen)) return true;
    const isMostOfIt = 2 * (end - start) > secret.text.length;
    return !(secret.isFirm && isMostOfIt) && this.publicText.isInSource(seen);
  }
}

function merged(spans: Span[]): Span[] {
  const all: Span[] = [];
  for (const { start, end } of spans.toSorted((a, b) => a.start - b.start)) {
    const last = all.at(-1);
    if (last && start <= last.end) last.end = Math.max(last.end, end);
    else all.push({ start, end });
  }
  return all;
}

function replaceSpans(text: string, spans: Span[], replace: (piece: string) => string): string {
  const parts = spans.map(
    ({ start, end }, at) => text.slice(spans[at - 1]?.end ?? 0, start) + replace(text.slice(start, end)),
  );
  return parts.join('') + text.slice(spans.at(-1)?.end ?? 0);
}
