import type { Use, Used } from '../linking';

/** An edit to these may show only on values that no search would think of, or in words that are not compared. */
const subtle = /"(?:[^"\\]|\\.)*"|\b(arrow_function|function\w*|regex)\(.*/g;

/** A zod schema is asked what it makes of an input. The runner gives it inputs of its own form, some with a flaw. */
export function usesOfSchema(name: string, versions: [Used, Used]): Use[] {
  const isSchema = ({ text, definitions: [first] }: Used) => {
    const [{ mentions = [], form = '' } = {}] = first?.steps ?? [];
    const isBuilt = mentions.includes('z') || mentions.some((each) => /^(extend|pick|omit|partial|merge)$/.test(each));
    return first?.kind === 'value' && isBuilt && /call_expression/.test(form) && /['"]zod(\/\w+)?['"]/.test(text);
  };
  if (!versions.every(isSchema)) return [];
  const [before, after] = versions.map(({ definitions }) =>
    definitions
      .flatMap(({ steps }) => steps.flatMap(({ form }, at) => (at > 0 ? form : (form.match(subtle) ?? []))))
      .join(),
  );
  return [{ parameters: 'input', expression: `${name}.safeParse(input).data`, isTelling: before === after }];
}
