import * as z from 'zod';
import { Conversation } from '../../../model/conversation';
import type { ModelSession } from '../../../model/session';
import { defineTool } from '../../../model/tool';
import { runToolLoop } from '../../../model/tool-loop';
import { clip } from '../../../reports/clip';
import { readTokens } from '../grammar/read-tokens';
import type { Question } from '../grammar/scope';
import { builtInScorer } from './built-in/built-in-scorer';
import { describeFunction, instructions } from './model-prompt';
import type { Reading, Scorer } from './scorer';

const mostAssertions = 40;
const proposalsSchema = z.object({
  assertions: z.array(z.object({ sentence: z.coerce.number().describe('Its number.'), assertion: z.string() })),
});

/** Asks a language model once for each function. What the grammar refuses, the model may correct once. */
export class ModelScorer implements Scorer {
  readonly origin = 'model';
  readonly name: string;
  private readonly readings = new WeakMap<Question, Reading[]>();

  constructor(
    private readonly session: ModelSession,
    private readonly tokensForEach: number,
  ) {
    this.name = session.model.name;
  }

  read(question: Question): Reading[] {
    return this.readings.get(question) ?? [];
  }

  async prepare(questions: Question[]): Promise<void> {
    const scope = questions[0]?.scope;
    if (!scope) return;
    let refused: Question[] | undefined;
    const tool = defineTool({
      name: 'propose_assertions',
      description: 'Hands in the assertions of all the sentences at once. The list may be empty.',
      schema: proposalsSchema,
      example: { assertions: [{ sentence: 1, assertion: '$count > 0' }] },
      answer: ({ assertions }) => {
        const refusals = assertions.slice(0, mostAssertions).flatMap(({ sentence, assertion }) => {
          const question = questions[sentence - 1];
          const reason = question ? this.take(question, assertion) : 'There is no such sentence.';
          return reason ? [{ question, text: `Sentence ${sentence}, "${clip(assertion, 200)}": ${reason}` }] : [];
        });
        const mended = (question: Question) => this.readings.has(question);
        refused = [...(refused ?? []), ...refusals.flatMap(({ question }) => question ?? [])].filter(
          (each) => !mended(each),
        );
        if (refusals.length === 0) return { ok: true, text: 'Accepted.', isFinal: true };
        const advice = 'These were refused. Correct them, or leave them out. Any others were accepted.';
        return { ok: false, text: [advice, ...refusals.map(({ text }) => text)].join('\n') };
      },
    });
    await runToolLoop(new Conversation(this.session, this.tokensForEach), {
      instructions,
      describe: (room) => describeFunction(scope, questions, room),
      handIn: { tool, tries: 2 },
    });
    this.fallBack(refused ?? questions, scope.target.qualifiedName);
  }

  /** Gives the reason if the assertion is refused. */
  private take(question: Question, assertion: string): string | undefined {
    const { slot, name } = question.sentence.part;
    // Models repeat what the tag already says.
    const tag = /^\s*(?:throws|raises)\s+([\w.]+)\s+if\b/.exec(assertion);
    const written = readTokens(
      question,
      slot === 'throws' && tag?.[1] === name ? assertion.slice(tag?.[0].length) : assertion,
    );
    if (written.kind === 'refused') return written.reason;
    this.readings.set(question, [...this.read(question), { tokens: written.tokens }]);
    return undefined;
  }

  /** A model that fails must not make a comment look as if it promised nothing. */
  private fallBack(questions: Question[], subject: string): void {
    if (questions.length === 0) return;
    const scorer = builtInScorer();
    for (const question of questions)
      this.readings.set(
        question,
        scorer.read(question).map((reading) => ({ ...reading, scorer })),
      );
    const what = `${this.name} gave no legal assertion for some of the comment of ${subject}, though asked twice`;
    this.session.notify(`${what}. The built-in scorer read that part.`);
  }
}
