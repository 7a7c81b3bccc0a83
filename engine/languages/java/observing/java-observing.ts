import { loadGrammar } from '../../../syntax/grammar';
import type { Observing } from '../../observing';
import { describeCase, draftObservedTest } from '../test-writer/observed-test';
import { bodyOf } from './bodies';

export const javaObserving: Observing = {
  bodies: async (text, spans) =>
    (await loadGrammar('java')).read(text, (root) => spans.flatMap((span) => bodyOf(root, span) ?? [])),
  equality: ({ nullable, kind }) =>
    nullable ? [`java.util.Objects.${kind === 'array' ? 'deepEquals' : 'equals'}(`, ', ', ')'] : ['', ' == ', ''],
  describe: describeCase,
  draft: draftObservedTest,
};
