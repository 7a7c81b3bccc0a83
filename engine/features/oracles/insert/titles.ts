import type { Arithmetic, Comparison, Condition, Term } from '../../../languages/oracle-tree';

const comparisons: Record<Comparison, string> = {
  '==': 'is',
  '!=': 'is not',
  '<': 'is less than',
  '<=': 'is at most',
  '>': 'is more than',
  '>=': 'is at least',
};
const operations: Partial<Record<Arithmetic, string>> = { '+': 'plus', '-': 'minus', '*': 'times', '%': 'modulo' };
const longestTitle = 80;

/** Cut at a word, since it becomes a name. */
export function titleOf(...phrases: string[]): string {
  const title = phrases.join(' ').replace(/\s+/g, ' ').trim();
  return title.length <= longestTitle ? title : title.slice(0, title.lastIndexOf(' ', longestTitle));
}

/** A condition in plain words, for the name of a test. */
export function inWords(part: Condition | Term): string {
  switch (part.node) {
    case 'and':
    case 'or':
      return part.operands.map(inWords).join(` ${part.node} `);
    case 'not': {
      const words = inWords(part.operand);
      const isSimple = words.split(' is ').length === 2 && !words.includes(' is not ');
      return isSimple ? words.replace(' is ', ' is not ') : `not ${words}`;
    }
    case 'compare':
      return `${inWords(part.left)} ${comparisons[part.operator]} ${inWords(part.right)}`;
    case 'is':
      return `${inWords(part.of)} is ${part.quality}`;
    case 'holds':
      return part.term.node === 'member' ? inWords(part.term) : `${inWords(part.term)} is true`;
    case 'instance':
      return `${inWords(part.of)} is ${part.type.name}`;
    case 'contains':
      return `${inWords(part.item)} is in ${inWords(part.container)}`;
    case 'any':
    case 'all':
      return inWords(part.body).replace(
        'item',
        `${part.node === 'any' ? 'some' : 'every'} item of ${inWords(part.over)}`,
      );
    case 'unchanged':
      return `leaves ${inWords(part.of)} unchanged`;
    case 'sorted':
      return `${inWords(part.of)} is sorted${part.by ? ` by ${inWords(part.by).replace('item ', '')}` : ''}`;
    case 'total':
      return `total size of ${inWords(part.of)}`;
    case 'abs':
      return `absolute ${inWords(part.of)}`;
    case 'number':
      return inWords(part.of);
    case 'example':
    case 'written':
      return 'keeps its promise';
    case 'parameter':
    case 'constant':
      return part.name;
    case 'this':
      return 'it';
    case 'result':
      return 'result';
    case 'element':
      return 'item';
    case 'literal':
      return part.value === '' ? 'empty' : String(part.value).replace(/^-(?=\d)/, 'minus ');
    case 'member':
      return [part.of.node === 'this' ? '' : inWords(part.of), part.name, ...(part.arguments ?? []).map(inWords)].join(
        ' ',
      );
    case 'size':
      return part.of.node === 'this' ? 'size' : `size of ${inWords(part.of)}`;
    case 'arithmetic':
      return `${inWords(part.left)} ${operations[part.operator] ?? 'by'} ${inWords(part.right)}`;
  }
}
