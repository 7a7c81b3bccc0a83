import * as z from 'zod';
import { sourceTools } from '../../../model/source-tools';
import { defineTool, type Tool, type ToolAnswer } from '../../../model/tool';
import type { Candidate } from '../case-file';
import { matchName } from '../ranking/match-name';
import { experimentTools } from './experiment-tools';
import { findContainers, namesTest } from './find-by-name';
import type { Inquiry } from './inquiry';
import { planEdit } from './plan-edit';
import { showTest, signatureOf } from './prompts';
import { showCalls, showDiff, showList, showSource } from './show-evidence';

/** What one run has looked at. */
export interface Examined {
  functions: Set<Candidate>;
  /** The text of the files that it read or found something in. */
  texts: Set<string>;
}

const functionSchema = z.object({ function: z.string() });
const functionExample = { function: 'Class.method' };

export function toolsFor(inquiry: Inquiry, examined: Examined): Tool[] {
  const onFunction = functionResolver(inquiry, examined.functions);
  return [
    defineTool({
      name: 'list_modules',
      description: 'Lists the classes and modules in which the test ran code.',
      schema: z.object({}),
      example: {},
      answer: (_, room) => ({ ok: true, text: listContainers(inquiry, room) }),
    }),
    defineTool({
      name: 'list_functions',
      description: 'Lists the functions of one class or module that the test ran.',
      schema: z.object({ module: z.string() }),
      example: { module: 'package.Class' },
      answer({ module }, room) {
        const containers = findContainers(module, inquiry.candidates);
        const inside = inquiry.candidates.filter(({ container }) => containers.includes(container));
        if (inside.length > 0)
          return { ok: true, text: showList('The test ran these:', inside.map(signatureOf), room) };
        const why = namesTest(module, inquiry.test) ? `${module} is test code.` : `The test ran nothing in ${module}.`;
        return { ok: false, text: `${why} ${listContainers(inquiry, room / 2)}` };
      },
    }),
    defineTool({
      name: 'read_source',
      description: 'Shows the source of a function that the test ran.',
      schema: functionSchema.extend({ from_line: z.coerce.number().optional() }),
      example: functionExample,
      answer: onFunction((candidate, { from_line }, room) => ({
        ok: true,
        text: showSource(candidate, inquiry.linesReached(candidate), room - 40, from_line),
      })),
    }),
    defineTool({
      name: 'read_comments',
      description: "Shows a function's documentation.",
      schema: functionSchema,
      example: functionExample,
      answer: onFunction(({ name, doc }) => ({
        ok: true,
        text: doc.trim() ? `${name}: ${doc}` : `${name} has no documentation.`,
      })),
    }),
    defineTool({
      name: 'recorded_values',
      description: 'Shows the arguments, local variables and result that a function had in the failing test.',
      schema: functionSchema,
      example: functionExample,
      answer: onFunction(async (candidate) => ({
        ok: true,
        text: showCalls(candidate, await inquiry.recordedCalls(candidate)),
      })),
    }),
    defineTool({
      name: 'recent_diff',
      description: 'Shows the uncommitted changes.',
      schema: z.object({}),
      example: {},
      answer: async () => ({ ok: true, text: showDiff(await inquiry.recentDiff()) }),
    }),
    ...sourceTools(inquiry.sources, (text) => examined.texts.add(text)),
    defineTool({
      name: 'try_edit',
      description: 'Replaces old_text with new_text in a copy of a function, and tells whether the test then passes.',
      schema: functionSchema.extend({ old_text: z.string(), new_text: z.string() }),
      example: { ...functionExample, old_text: 'if a < b:', new_text: 'if a <= b:' },
      answer: onFunction(async (candidate, { old_text, new_text }) => {
        const plan = planEdit(candidate, old_text, new_text);
        if (plan.kind === 'rejected') return { ok: false, text: plan.reason };
        const { status, detail } = await inquiry.tryEdit(candidate, plan.edit);
        const tried = `In ${candidate.name}, from line ${plan.edit.location.startLine}:\n${plan.edit.after}`;
        return { ok: status !== 'invalid' && status !== 'not-tried', text: `${status}: ${detail}\n${tried}` };
      }),
    }),
    ...experimentTools(inquiry),
  ];
}

/** Resolves the function that a call names, or answers with what the model may have meant. */
function functionResolver(inquiry: Inquiry, examined: Set<Candidate>) {
  return <Given extends { function: string }>(
    handle: (candidate: Candidate, given: Given, room: number) => ToolAnswer | Promise<ToolAnswer>,
  ) =>
    async (given: Given, room: number): Promise<ToolAnswer> => {
      const match = matchName(given.function, inquiry.candidates);
      if ('candidate' in match) {
        examined.add(match.candidate);
        const answer = await handle(match.candidate, given, room);
        const note = match.kind === 'near' ? `Taking that to mean ${match.candidate.name}.\n` : '';
        return { ...answer, text: note + answer.text, subject: match.candidate.name };
      }
      if (match.kind === 'ambiguous') {
        const text = showList('Several functions fit. Name one:', match.suggestions.map(signatureOf), room);
        return { ok: false, text };
      }
      const unread = inquiry.candidates.filter((candidate) => !examined.has(candidate)).slice(0, 5);
      if (namesTest(given.function, inquiry.test)) {
        const advice = showList('Look at the code under test, such as:', unread.map(signatureOf), room / 3);
        return { ok: false, text: `That is test code. The failing test:\n${showTest(inquiry, room / 3)}\n${advice}` };
      }
      const suggestions = (match.suggestions.length > 0 ? match.suggestions : unread).map(signatureOf);
      const title = `The test did not run ${given.function}; search_code finds other code. It did run:`;
      return { ok: false, text: showList(title, suggestions, room) };
    };
}

function listContainers({ candidates }: Inquiry, room: number): string {
  return showList('The test ran code in:', [...new Set(candidates.map(({ container }) => container))], room);
}
