import { legalTokens, spell } from './legal-tokens';
import { type Draft, draftOf } from './parse-oracle';
import type { Question } from './scope';
import { keywords, type Token } from './tokens';

type WrittenOracle = { kind: 'accepted'; tokens: readonly Token[] } | { kind: 'refused'; reason: string };

const mostCharacters = 2000;
const mostPieces = 120;
/** A text can be cut into tokens in more than one way, but hardly ever in many. */
const mostDrafts = 400;
const mostChoicesShown = 60;

/** Reads an oracle that was written out whole. Each token must be legal where it stands, so the result is well typed. */
export function readTokens(question: Question, text: string): WrittenOracle {
  const literal = readPieces(question, piecesOf(text.slice(0, mostCharacters)));
  return literal.kind === 'accepted' ? literal : readPieces(question, piecesOf(plainly(text.slice(0, mostCharacters))));
}

function readPieces(question: Question, pieces: string[]): WrittenOracle {
  if (pieces.length > mostPieces) return { kind: 'refused', reason: 'It is too long.' };
  let furthest = { at: 0, legal: [] as Token[] };
  let drafts = 0;

  function go(draft: Draft, at: number, openCalls: number): readonly Token[] | undefined {
    if (pieces[at] === ')' && openCalls > 0) return go(draft, at + 1, openCalls - 1);
    if (draft.oracle) return at >= pieces.length ? draft.tokens : undefined;
    if (++drafts > mostDrafts) return undefined;
    const legal = legalTokens(question, draft);
    if (at >= furthest.at) furthest = { at, legal };
    for (const token of legal) {
      for (const form of formsOf(question, token)) {
        // The last token may be left out.
        if (!form.every((piece, index) => piece === (pieces[at + index] ?? 'end'))) continue;
        const next = draftOf(question, [...draft.tokens, token]);
        const found = next && go(next, at + form.length, openCalls + Number(form.at(-1) === '('));
        if (found) return found;
      }
    }
    return undefined;
  }

  const start = draftOf(question, []);
  const tokens = start && go(start, 0, 0);
  if (tokens) return { kind: 'accepted', tokens };
  const { at, legal } = furthest;
  const place = at === 0 ? 'start with' : `go on after "${pieces.slice(0, at).join(' ')}" with`;
  const what = at < pieces.length ? `It cannot ${place} "${pieces[at]}".` : 'It is unfinished.';
  const choices = legal.slice(0, mostChoicesShown).map((token) => spell(question.scope, token));
  return { kind: 'refused', reason: `${what} What may stand there: ${choices.join('  ')}` };
}

function formsOf({ scope }: Question, token: Token): string[][] {
  const spelt = spell(scope, token);
  if (token.kind === 'member' && token.member.parameters) return [piecesOf(`.${token.member.name}(`)];
  const others = token.kind === 'term' && token.term.node === 'this' ? ['this', 'self'] : [];
  if (token.kind === 'exception') others.push(`raises ${token.name}`);
  return [...new Set([spelt, spelt.replace(/(?<![\w$])\$/g, ''), ...others])].map(piecesOf);
}

const quoted = /"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'/;
const piece = new RegExp(
  [
    quoted.source,
    ...keywords.filter((word) => /^\w+-/.test(word)),
    /\d+(?:\.\d+)?(?:e[-+]?\d+)?|\.?[\p{L}\p{N}_$]+|[=!<>]=|>>>|<<|>>|[^\s,]/u.source,
  ].join('|'),
  'gu',
);

const piecesOf = (text: string): string[] =>
  (text.match(piece) ?? []).map((each) => (/^["']./.test(each) ? `"${each.slice(1, -1)}"` : each));

/** Code that means just what a token means. Models fall into it. */
const idioms: [RegExp, string][] = [
  [/([=!])==/g, '$1='],
  [/(?:!=|\bis not)\s*(null|None|undefined)\b/g, ' not $1'],
  [/(?:==|\bis)\s*(null|None|undefined)\b/g, ' $1'],
  [/\bNone\b/g, 'null'],
  [/(?:==\s*|\bis )?\b[Tt]rue\b/g, ' true'],
  [/(?:==\s*|\bis )?\b[Ff]alse\b/g, ' not true'],
  [/&&/g, ' and '],
  [/\|\|/g, ' or '],
  [/\blen\(([\w$.]+)\)/g, '$1 .size'],
  [/\.(?:length|size)\b(?:\(\))?/g, ' .size'],
  [/`|[.;]\s*$/g, ''],
];

function plainly(text: string): string {
  const parts = text.split(new RegExp(`(${quoted.source})`));
  return parts
    .map((part, at) => (at % 2 === 1 ? part : idioms.reduce((code, [from, to]) => code.replace(from, to), part)))
    .join('');
}
