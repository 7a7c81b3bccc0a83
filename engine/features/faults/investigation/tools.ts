import * as z from 'zod';
import type { ToolArguments } from '../../../model/tool-arguments';
import type { Candidate } from '../case-file';
import { matchName } from '../ranking/match-name';
import { findContainers, namesTest } from './find-by-name';
import type { Inquiry } from './inquiry';
import { planEdit } from './plan-edit';
import { showTest, signatureOf } from './prompts';
import { showCalls, showDiff, showList, showSource } from './show-evidence';

export interface ToolAnswer {
  /** Whether the model got what it asked for. */
  ok: boolean;
  text: string;
  candidate?: Candidate;
}

interface ToolContext {
  inquiry: Inquiry;
  examined: ReadonlySet<Candidate>;
  /** The tokens that the answer may take. */
  room: number;
}

export interface Tool {
  name: string;
  description: string;
  schema: z.ZodObject;
  /** Its main argument comes first. */
  example: ToolArguments;
  /** Gives undefined if the arguments do not fit the schema. */
  answer(given: ToolArguments, context: ToolContext): Promise<ToolAnswer | undefined>;
}

const functionSchema = z.object({ function: z.string() });
const functionExample = { function: 'Class.method' };

export const tools: Tool[] = [
  tool(
    'list_modules',
    'Lists the classes and modules in which the test ran code.',
    z.object({}),
    {},
    (_, { inquiry, room }) => ({ ok: true, text: listContainers(inquiry, room) }),
  ),
  tool(
    'list_functions',
    'Lists the functions of one class or module that the test ran.',
    z.object({ module: z.string() }),
    { module: 'package.Class' },
    ({ module }, { inquiry, room }) => {
      const containers = findContainers(module, inquiry.candidates);
      const inside = inquiry.candidates.filter(({ container }) => containers.includes(container));
      if (inside.length > 0) return { ok: true, text: showList('The test ran these:', inside.map(signatureOf), room) };
      const why = namesTest(module, inquiry.test) ? `${module} is test code.` : `The test ran nothing in ${module}.`;
      return { ok: false, text: `${why} ${listContainers(inquiry, room / 2)}` };
    },
  ),
  tool(
    'read_source',
    "Shows a function's source with line numbers.",
    functionSchema.extend({ from_line: z.coerce.number().optional().describe('Only to continue a long function.') }),
    functionExample,
    onFunction((candidate, { from_line }, { inquiry, room }) => ({
      ok: true,
      text: showSource(candidate, inquiry.linesReached(candidate), room - 40, from_line),
    })),
  ),
  tool(
    'read_comments',
    "Shows a function's documentation.",
    functionSchema,
    functionExample,
    onFunction(({ name, doc }) => ({
      ok: true,
      text: doc.trim() ? `${name}: ${doc}` : `${name} has no documentation.`,
    })),
  ),
  tool(
    'recorded_values',
    'Shows the arguments, local variables and result that a function had in the failing test.',
    functionSchema,
    functionExample,
    onFunction(async (candidate, _, { inquiry }) => ({
      ok: true,
      text: showCalls(candidate, await inquiry.recordedCalls(candidate)),
    })),
  ),
  tool('recent_diff', 'Shows the uncommitted changes.', z.object({}), {}, async (_, { inquiry }) => ({
    ok: true,
    text: showDiff(await inquiry.recentDiff()),
  })),
  tool(
    'try_edit',
    'Replaces old_text with new_text in a copy of a function, and tells whether the test then passes.',
    functionSchema.extend({ old_text: z.string(), new_text: z.string() }),
    { ...functionExample, old_text: 'if a < b:', new_text: 'if a <= b:' },
    onFunction(async (candidate, { old_text, new_text }, { inquiry }) => {
      const plan = planEdit(candidate, old_text, new_text);
      if (plan.kind === 'rejected') return { ok: false, text: plan.reason };
      const { status, detail } = await inquiry.tryEdit(candidate, plan.edit);
      const tried = `In ${candidate.name}, from line ${plan.edit.location.startLine}:\n${plan.edit.after}`;
      return { ok: status !== 'invalid' && status !== 'not-tried', text: `${status}: ${detail}\n${tried}` };
    }),
  ),
];

type Handler<Given> = (given: Given, context: ToolContext) => ToolAnswer | Promise<ToolAnswer>;

function tool<Schema extends z.ZodObject>(
  name: string,
  description: string,
  schema: Schema,
  example: ToolArguments,
  handle: Handler<z.output<Schema>>,
): Tool {
  const answer: Tool['answer'] = async (given, context) => {
    const parsed = schema.safeParse(given);
    return parsed.success ? handle(parsed.data, context) : undefined;
  };
  return { name, description, schema, example, answer };
}

/** Resolves the function that a call names, or answers with what the model may have meant. */
function onFunction<Given extends { function: string }>(
  handle: (candidate: Candidate, given: Given, context: ToolContext) => ToolAnswer | Promise<ToolAnswer>,
): Handler<Given> {
  return async (given, context) => {
    const { inquiry, examined, room } = context;
    const match = matchName(given.function, inquiry.candidates);
    if ('candidate' in match) {
      const answer = await handle(match.candidate, given, context);
      const note = match.kind === 'near' ? `Taking that to mean ${match.candidate.name}.\n` : '';
      return { ...answer, text: note + answer.text, candidate: match.candidate };
    }
    if (match.kind === 'ambiguous') {
      return {
        ok: false,
        text: showList('Several functions fit. Name one:', match.suggestions.map(signatureOf), room),
      };
    }
    const unread = inquiry.candidates.filter((candidate) => !examined.has(candidate)).slice(0, 5);
    if (namesTest(given.function, inquiry.test)) {
      const advice = showList('Look at the code under test, such as:', unread.map(signatureOf), room / 3);
      return { ok: false, text: `That is test code. The failing test:\n${showTest(inquiry, room / 3)}\n${advice}` };
    }
    const suggestions = (match.suggestions.length > 0 ? match.suggestions : unread).map(signatureOf);
    return { ok: false, text: showList(`The test did not run ${given.function}. It did run:`, suggestions, room) };
  };
}

function listContainers({ candidates }: Inquiry, room: number): string {
  return showList('The test ran code in:', [...new Set(candidates.map(({ container }) => container))], room);
}
