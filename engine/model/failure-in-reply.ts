import * as z from 'zod';

const errorSchema = z.looseObject({
  code: z.unknown().optional(),
  message: z.string().optional().catch(undefined),
  /** OpenRouter keeps the words of the provider behind it here. */
  metadata: z.object({ raw: z.string() }).optional().catch(undefined),
});
const holderSchema = z
  .object({ error: z.union([errorSchema, z.string().transform((message) => errorSchema.parse({ message }))]) })
  .transform(({ error }) => error);
const firstOfList = z.tuple([holderSchema], z.unknown()).transform(([error]) => error);
const bodySchema = z.union([holderSchema, firstOfList, z.object({ choices: firstOfList }).transform((b) => b.choices)]);

const statusOfCode: Record<string, number> = { server_error: 500, rate_limit_exceeded: 429 };

/**
 * A reply's failure, in the form that the `openai` package knows. Gemini puts it in a list, vLLM at the top of the
 * body, and OpenRouter and the Responses API inside a reply whose status is 200.
 */
export function failureIn(status: number, text: string): { status: number; error: object } | undefined {
  let body: unknown;
  try {
    body = JSON.parse(text);
  } catch {
    return undefined;
  }
  const error = bodySchema.safeParse(body).data ?? (status >= 400 ? errorSchema.safeParse(body).data : undefined);
  if (!error || (status < 400 && !error.message && !error.code)) return undefined;
  const message = [error.message, error.metadata?.raw].filter(Boolean).join(': ') || undefined;
  const meant =
    z.coerce.number().int().min(400).max(599).safeParse(error.code).data ?? statusOfCode[String(error.code)];
  return { status: status >= 400 ? status : typeof meant === 'number' ? meant : 400, error: { ...error, message } };
}
