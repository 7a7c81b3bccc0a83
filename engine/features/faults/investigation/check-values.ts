import { hiddenMark } from '../../../reports/common';
import type { RecordedCall } from '../../../reports/explain';
import type { Claim } from '../../../reports/investigation';
import type { Candidate, FailingTest } from '../case-file';
import { lastSegment } from '../ranking/words';
import { claimsOf, isSupposed, type Sentence, squeeze, type Verdict } from './sentences';

export interface CallRecord {
  candidate: Candidate;
  calls: RecordedCall[];
}

/** The values that a variable or a result had. They are `complete` if it can have had no others. */
interface Seen {
  values: string[];
  complete: boolean;
}

const literal = String.raw`-?\d+(?:\.\d+)?|"[^"\n]*"|'[^'\n]*'|\[[^\[\]\n]*\]|True|False|None|true|false|null|undefined`;
const linkingWords = 'and|but|so|because|instead|rather|which|while|when|here|at|on|in|for|as|since|after|before';
/** The literal must end the thought: `3` is no value in "is 3 too many", "is 3 + n" or "is 3%". */
const stated = String.raw`(?<tick>\x60?)(?<value>${literal})\k<tick>(?=\x60?(?:$|[,;:)](?!\d)|\s(?:${linkingWords})\b|\s\())`;
const variablePattern = new RegExp(
  String.raw`(?:\x60(?<quoted>\w+)\x60 (?:is|was|equals|becomes|became|holds|(?:is|was) set to|=) |(?<![\w.])(?<bare>[A-Za-z_]\w*) ?= ?)${stated}`,
  'g',
);
/** In "`total` of `Cart` returns 5", it is not `Cart` that returns. */
const holder = String.raw`(?:(?:in|of) (?:the )?\x60[\w.]+\x60 (?:class |module )?)?`;
const resultPattern = new RegExp(
  String.raw`\x60(?<name>[\w.]+)(?<given>\([^\x60]*\))?\x60 (?:function |method )?${holder}(?:\w+ly |then )?return(?:s|ed) ${stated}`,
  'g',
);

/** Checks "`x` is 3" and "`f` returns 3" against the recorded calls. */
export function checkValues(sentences: Sentence[], records: CallRecord[], test: FailingTest): Claim[] {
  const results = claimsOf(
    'value',
    sentences,
    resultPattern,
    ({ groups: { name = '', given = '', value = '' } = {}, index }, sentence) => {
      const own = records.filter(({ candidate }) => lastSegment(candidate.name) === lastSegment(name));
      const exits = own.flatMap(({ calls }) => calls.map(({ exit }) => exit));
      const values = exits.filter(({ kind }) => kind === 'returned').map((exit) => exit.value);
      // With arguments spelt out, the text may mean a call that was not recorded.
      const sameCall = own.every(({ calls }) =>
        calls.every((call) => call.arguments.every((one) => one.name === 'self' || given.includes(one.value))),
      );
      if (given.length > 2 && !sameCall && !values.some((one) => sameValue(value, one))) return undefined;
      return judge(value, { values, complete: exits.length === 1 }, `${name} returned`, sentence, index);
    },
  );
  const variables = claimsOf(
    'value',
    sentences,
    variablePattern,
    ({ groups: { quoted, bare, value = '' } = {}, index }, sentence) => {
      const name = quoted ?? bare ?? '';
      const owners = records.map((record) => seenOf(name, record)).filter(({ values }) => values.length > 0);
      const values = owners.flatMap((owner) => owner.values);
      const verdict = judge(
        value,
        { values, complete: owners.every(({ complete }) => complete) },
        `${name} =`,
        sentence,
        index,
      );
      if (verdict?.status === 'holds') return verdict;
      const sources = [test.source, ...records.map(({ candidate }) => candidate.source)];
      const quotesCode = sources.some((source) => plain(source).includes(plain(`${name}=${value}`)));
      return quotesCode || records.some((record) => changes(name, record)) ? undefined : verdict;
    },
  );
  return [...results, ...variables];
}

function judge(value: string, seen: Seen, subject: string, sentence: Sentence, index: number): Verdict | undefined {
  if (value.includes(hiddenMark)) return undefined;
  if (seen.values.some((one) => sameValue(value, one))) return { status: 'holds' };
  // An object, or a value that was cut short, may be what the text says in other words.
  const comparable = seen.values.every((one) => new RegExp(`^(?:${literal})$`).test(one) && !/\.\.\.|…/.test(one));
  const conditional = /\b(if|when(ever)?|unless|for)\b/.test(sentence.text.slice(index));
  if (seen.values.length === 0 || !comparable || conditional || isSupposed(sentence, index)) return undefined;
  const reason = `The record has ${subject} ${[...new Set(seen.values)].slice(0, 3).join(', ')}.`;
  return { status: seen.complete ? 'contradicted' : 'unsupported', reason };
}

function seenOf(name: string, { calls }: CallRecord): Seen {
  const variables = calls.flatMap((call) => [...call.arguments, ...call.locals]).filter((one) => one.name === name);
  return { values: variables.map(({ value }) => value), complete: calls.length === 1 };
}

/** The record keeps a variable's last value, which says nothing against an earlier one. */
function changes(name: string, { candidate: { source }, calls }: CallRecord): boolean {
  if (!new RegExp(`\\b${name}\\b`).test(source)) return false;
  const count = (pattern: string) => source.match(new RegExp(pattern, 'gm'))?.length ?? 0;
  const assignments = count(String.raw`^[^=\n(]*\b${name}\b[^=\n(<>!]*=(?!=)`);
  const updates = count(
    String.raw`\b${name}(\s*([-+*/%|&^]+=|\+\+|--)|\.\w+\()|\bfor\b[^:\n]*\b${name}\b.*\b(in|of)\b`,
  );
  const isArgument = calls.some((call) => call.arguments.some((one) => one.name === name));
  const inLoop = assignments > 0 && /^\s*(for|while)\b/m.test(source);
  return updates > 0 || inLoop || assignments + Number(isArgument) > 1;
}

const plain = (text: string) => squeeze(text).toLowerCase();

/** A number may be rounded to the digits that the text gives, and a string may have lost its quotes. */
function sameValue(said: string, recorded: string): boolean {
  const [left, right] = [said, recorded].map((text) => plain(text).replaceAll("'", ''));
  const decimals = /\.(\d+)$/.exec(said)?.[1]?.length;
  const tolerance = decimals === undefined ? 0 : 10 ** -decimals / 2;
  return left === right || (left !== '' && right !== '' && Math.abs(Number(left) - Number(right)) <= tolerance);
}
