import * as z from 'zod';
import type { ChatRequest } from './chat-model';
import type { ToolArguments } from './tool-arguments';

export interface ToolAnswer {
  /** Whether the model got what it asked for. */
  ok: boolean;
  text: string;
  /** What the call was about, where that is not its first argument. */
  subject?: string;
  /** Whether the task is done, so that the model need not hear the answer. */
  isFinal?: boolean;
}

interface ToolSpecification<Schema extends z.ZodObject> {
  name: string;
  description: string;
  schema: Schema;
  /** Its main argument comes first. */
  example: ToolArguments;
  /** `room` is the number of tokens that the answer may take. */
  answer(given: z.output<Schema>, room: number): ToolAnswer | Promise<ToolAnswer>;
}

export interface Tool {
  definition: ChatRequest['tools'][number];
  example: ToolArguments;
  /** Gives undefined if the arguments do not fit. */
  answer(given: ToolArguments, room: number): Promise<ToolAnswer | undefined>;
}

export function defineTool<Schema extends z.ZodObject>(specification: ToolSpecification<Schema>): Tool {
  const { name, description, schema, example } = specification;
  const { properties, required = [] } = z.toJSONSchema(schema, { io: 'input' });

  /** A tool's main argument is plain enough under any name, such as `signature` for `function`. */
  function renameLoneArgument(given: ToolArguments): ToolArguments {
    const [main] = Object.keys(example);
    const [stranger, ...others] = Object.keys(given).filter((key) => !(key in schema.shape));
    return main && stranger && others.length === 0 ? { [main]: given[stranger], ...given } : given;
  }

  return {
    definition: { name, description, parameters: { type: 'object', properties, required } },
    example,
    async answer(given, room) {
      // Many models write null for an argument that they mean to leave out.
      const present = Object.fromEntries(Object.entries(given).filter(([, value]) => value !== null));
      const parsed = schema.safeParse(renameLoneArgument(present));
      return parsed.success ? specification.answer(parsed.data, room) : undefined;
    },
  };
}
