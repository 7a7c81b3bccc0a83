import { loadGrammar } from '../../../syntax/grammar';
import type { Observing } from '../../observing';
import { describeCase, draftObservedTest } from '../test-writer/observed-test';
import { bodyOf, constantOf } from './bodies';

export const pythonObserving: Observing = {
  bodies: async (text, spans) =>
    (await loadGrammar('python')).read(text, (root) => spans.flatMap((span) => bodyOf(root, text, span) ?? [])),
  constants: async (text, spans) =>
    (await loadGrammar('python')).read(text, (root) => spans.flatMap((span) => constantOf(root, span))),
  equality: () => ['', ' == ', ''],
  describe: describeCase,
  draft: draftObservedTest,
};
