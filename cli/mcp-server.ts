import { once } from 'node:events';
import { McpServer } from '@modelcontextprotocol/server';
import { serveStdio } from '@modelcontextprotocol/server/stdio';
import type * as z from 'zod';
import { callTool } from '../engine/agent/call-tool';
import { agentTools, type ToolResult, toolNameSchema } from '../engine/agent/tools';
import { RunnerPool } from '../engine/experiments/runner-pool';
import type { WorkspaceRequest } from '../engine/workspace/workspace-request';
import { version } from '../package.json';
import { plain } from './print/text';

/** Serves until the client closes its end or `interrupted` aborts, and then ends every process that it started. */
export async function serveTools(workspace: WorkspaceRequest, interrupted: AbortSignal): Promise<void> {
  const pool = new RunnerPool();
  const calls = new Map<Promise<ToolResult>, AbortController>();

  const connection = serveStdio(() => {
    const server = new McpServer({ name: 'inquest', version });
    for (const name of toolNameSchema.options) {
      const tool = agentTools[name];
      const [inputSchema, outputSchema]: [z.ZodObject, z.ZodObject] = [tool.input, tool.output];
      const hasEffects = 'hasEffects' in tool;
      const annotations = {
        title: tool.title,
        readOnlyHint: !hasEffects,
        destructiveHint: hasEffects,
        idempotentHint: !hasEffects,
        openWorldHint: hasEffects,
      };
      const about = { title: tool.title, description: tool.description, inputSchema, outputSchema, annotations };
      server.registerTool(name, about, async (input, { mcpReq }) => {
        const controller = new AbortController();
        mcpReq.signal.addEventListener('abort', () => controller.abort());
        const progressToken = mcpReq._meta?.progressToken;
        let progress = 0;
        const onProgress = (message: string) => {
          if (progressToken === undefined) return;
          const params = { progressToken, progress: ++progress, message };
          mcpReq.notify({ method: 'notifications/progress', params }).catch(() => controller.abort());
        };
        const call = callTool(name, input, workspace, { pool, signal: controller.signal, onProgress });
        calls.set(call, controller);
        const { text, isError, data } = await call.finally(() => calls.delete(call));
        return { content: [{ type: 'text', text: plain(text) }], structuredContent: data, isError };
      });
    }
    return server;
  });

  await Promise.race([once(process.stdin, 'close'), once(interrupted, 'abort')]);
  for (const controller of calls.values()) controller.abort();
  await Promise.allSettled([...calls.keys(), pool.close(), connection.close()]);
}
