import { type Grammar, loadGrammar, type SyntaxNode } from '../../syntax/grammar';

export type ReadTree = <T>(text: string, read: (root: SyntaxNode, grammar: Grammar) => T) => T;

/**
 * `<T>x` is a cast in .ts and an element in .tsx, and neither grammar takes all of JavaScript. Text often comes with
 * no file name, so it is read with the first grammar that takes it whole, or else with the one that fails least.
 */
export async function loadReader(): Promise<ReadTree> {
  const [typescript, ...others] = await Promise.all([
    loadGrammar('typescript'),
    loadGrammar('tsx'),
    loadGrammar('javascript'),
  ]);
  return (text, read) => {
    let best = { grammar: typescript, damage: Number.POSITIVE_INFINITY };
    for (const grammar of [typescript, ...others]) {
      const outcome = grammar.read(text, (root) => (root.hasError ? damageOf(root) : { value: read(root, grammar) }));
      if (typeof outcome !== 'number') return outcome.value;
      if (outcome < best.damage) best = { grammar, damage: outcome };
    }
    return best.grammar.read(text, (root) => read(root, best.grammar));
  };
}

const damageOf = (root: SyntaxNode): number =>
  root.descendantsOfType('ERROR').reduce((sum, node) => sum + node.endIndex - node.startIndex, 0);
