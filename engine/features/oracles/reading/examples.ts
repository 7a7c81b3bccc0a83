import type { DocExample, DocumentedFunction } from '../../../languages/contracts';
import type { Oracle } from '../../../languages/oracle-tree';
import type { Sentence } from './sentences';

const mostExamples = 12;
/** Its example shows what the result looks like, and not what it is. */
const varies =
  /random|shuffl|uuid|\bsampl(e|es|ing) (from|of)\b|\bunique (id|identifier)|\bcurrent (date|time|locale|working)/i;

/** The comment's examples in which the function has a part, each as an oracle. */
export function examplesOf(target: DocumentedFunction): { oracle: Oracle; sentence: Sentence }[] {
  const { name, role, owner, doc, examples = [] } = target;
  if (varies.test([name, ...doc.map(({ text }) => text)].join(' '))) return [];
  const called = role === 'constructor' || name.startsWith('__') ? owner?.name : name;
  const usesIt = ({ setup, call }: DocExample) =>
    [...setup, call].some((code) => code.split(/[^\w$]+/).includes(called ?? ''));
  return examples
    .filter(usesIt)
    .slice(0, mostExamples)
    .map(({ setup, call, expected, exception, text, startLine, endLine }) => {
      const condition = { node: 'example', setup, call, expected } as const;
      return {
        oracle: exception ? { kind: 'throws', exception, condition } : { kind: 'post', consequent: condition },
        sentence: { text, startLine, endLine, part: { slot: 'description', text, startLine, endLine } },
      };
    });
}
