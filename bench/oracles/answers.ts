import type { Scope } from '../../engine/features/oracles/grammar/scope';
import type { Scorer } from '../../engine/features/oracles/scorers/scorer';
import { type Finding, findOracles } from '../../engine/features/oracles/suggest-function';
import { javaNotation } from '../../engine/languages/java/contracts/java-notation';
import { conditionsOf, type Oracle, partsOf } from '../../engine/languages/oracle-tree';
import type { Row, Tag } from './rows';

const tagKinds = { pre: 'param', post: 'return', throws: 'throws' } as const;

/** An expression or "" for each tag, in the data's notation. It never looks at the labels. */
export async function answerRow(row: Row, scope: Scope | undefined, scorer: Scorer): Promise<string[]> {
  const found = (scope ? await findOracles(scope, scorer) : []).filter(({ sentence }) => !sentence.part.inherited);
  const answers = row.tags.map((): string[] => []);
  const isSame = (tag: Tag, other: Tag) =>
    tag.kind === other.kind && tag.name === other.name && tag.text === other.text;
  for (const finding of found) {
    const own = row.tags[finding.sentence.part.startLine - 1];
    const text = inDataNotation(finding.oracle);
    const fitting = row.tags.flatMap((tag, index) =>
      belongs(finding, tag) && (!own || isSame(tag, own)) ? [index] : [],
    );
    // A `return` tag repeats once for each of its oracles, and the description only fills a tag that says nothing.
    const places = fitting.map((index) => answers[index] ?? []);
    const place = places.find((each) => each.length === 0) ?? (own && places.at(-1));
    if (!places.some((each) => each.includes(text))) place?.push(text);
  }
  return answers.map((texts, index) => {
    if (texts.length < 2) return texts[0] ?? '';
    const kind = row.tags[index]?.kind;
    const joined = texts.map((text) => `(${text})`).join(kind === 'throws' ? ' || ' : ' && ');
    return kind === 'return' ? `true ? ${joined} : true` : joined;
  });
}

function belongs({ oracle, sentence }: Finding, { kind, name }: Tag): boolean {
  if (tagKinds[oracle.kind] !== kind) return false;
  if (sentence.part.slot !== 'description' || oracle.kind === 'post') return true;
  if (oracle.kind === 'throws') return name?.split('.').at(-1) === oracle.exception;
  return conditionsOf(oracle)
    .flatMap(partsOf)
    .some((part) => part.node === 'parameter' && part.name === name);
}

export function inDataNotation(oracle: Oracle): string {
  const expression = javaNotation.expression(oracle);
  if (oracle.kind !== 'post') return expression;
  return (oracle.guard ? expression : `true ? ${expression} : true`)
    .replace(/(?<=[?:] )(!?)result(?= :|$)/g, (_, negated) => `result == ${!negated}`)
    .replaceAll('java.util.Objects.equals(result, ', 'result.equals(');
}
