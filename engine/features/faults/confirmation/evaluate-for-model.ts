import { evaluateAt, type Question } from '../../../experiments/checks/evaluate-at';
import type { TestRig } from '../../../experiments/checks/test-rig';
import type { ToolAnswer } from '../../../model/tool';
import { valueLines } from '../../../reports/trial-wording';
import { operandsOf, refusalOfModelCode } from '../../../secrets/model-code';

const mostOperands = 8;

/** An expression's values in the failing run, unless they are worked out from a secret, which could then show through. */
export async function evaluateForModel(
  rig: TestRig,
  question: Question,
  holdsSecret: (text: string) => Promise<boolean>,
): Promise<ToolAnswer> {
  const refuse = (text: string) => ({ ok: false, text });
  const refusal = refusalOfModelCode(question.expression);
  if (refusal) return refuse(refusal);
  const operands = operandsOf(question.expression);
  if (operands.length > mostOperands) return refuse(`Name at most ${mostOperands} values in one expression.`);
  const answer = await evaluateAt(rig, question);
  if (answer.status !== 'ran') return refuse(answer.detail);
  if (answer.times === 0) return refuse(`The test never gets to line ${answer.line}.`);
  for (const expression of operands) {
    const operand = await evaluateAt(rig, { ...question, expression });
    if (operand.status === 'ran' && (await holdsSecret(operand.values.map(({ value }) => value).join('\n'))))
      return refuse(`${expression} holds a secret, so nothing is worked out from it.`);
  }
  return { ok: true, text: [`${question.expression}, before line ${answer.line}:`, ...valueLines(answer)].join('\n') };
}
