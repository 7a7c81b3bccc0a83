import * as z from 'zod';
import { findFile } from '../../../model/source-tools';
import { defineTool, type Tool } from '../../../model/tool';
import { applyEdit } from '../../../workspace/line-edits';
import type { Inquiry } from './inquiry';
import { planEdit } from './plan-edit';

const mostEdits = 20;
const editSchema = z.object({ file: z.string(), old_text: z.string(), new_text: z.string() });

/** The tools that run the failing test again, on any of the project's files. */
export function experimentTools(inquiry: Inquiry): Tool[] {
  return [
    defineTool({
      name: 'evaluate',
      description: "Shows an expression's value each time that the failing test gets to a line, before the line runs.",
      schema: z.object({ expression: z.string(), file: z.string(), line: z.coerce.number() }),
      example: { expression: 'len(items)', file: 'src/cart.py', line: 12 },
      async answer({ expression, file, line }) {
        const answer = await inquiry.evaluate(findFile(inquiry.sources, file).file, line, expression);
        return { ...answer, subject: expression };
      },
    }),
    defineTool({
      name: 'try_patch',
      description:
        'Makes edits in copies of any source files, and tells whether the test then passes and others break.',
      schema: z.object({ edits: z.array(editSchema).min(1).max(mostEdits) }),
      example: { edits: [{ file: 'src/cart.py', old_text: 'if a < b:', new_text: 'if a <= b:' }] },
      async answer({ edits }) {
        const texts: Record<string, string> = {};
        for (const { file: given, old_text, new_text } of edits) {
          const { file, text } = findFile(inquiry.sources, given);
          const source = texts[file] ?? text;
          const plan = planEdit({ name: file, source, location: { file, startLine: 1 } }, old_text, new_text);
          if (plan.kind === 'rejected') return { ok: false, text: plan.reason, subject: file };
          texts[file] = applyEdit(source, plan.edit) ?? source;
        }
        const { status, detail } = await inquiry.tryPatch(texts);
        const tried = edits.map(({ file, new_text }) => `In ${file}:\n${new_text}`);
        const text = [`${status}: ${detail}`, ...tried].join('\n');
        return { ok: status !== 'invalid' && status !== 'not-tried', text, subject: Object.keys(texts).join(', ') };
      },
    }),
  ];
}
