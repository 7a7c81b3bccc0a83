import { statSync } from 'node:fs';
import { Command } from 'commander';
import { canonicalPath } from '../../engine/workspace/paths';
import { interruption } from '../command-thread';
import { plain } from '../print/text';
import { pythonOption } from '../shared-options';

export function mcpCommand(): Command {
  return new Command('mcp')
    .description(
      'serve the questions and the checks to a coding agent, by the Model Context Protocol on standard input and output',
    )
    .option('--root <folder>', 'the folder that the tools are confined to', '.')
    .addOption(pythonOption())
    .action(async ({ root, python }: { root: string; python?: string }, command: Command) => {
      if (!statSync(root, { throwIfNoEntry: false })?.isDirectory()) {
        command.error(plain(`error: ${root} is not a folder; give the project's folder as --root`));
      }
      // Other commands should not pay for starting the SDK.
      const { serveTools } = await import('../mcp-server');
      await serveTools({ cwd: canonicalPath(root), overrides: { python: { interpreter: python } } }, interruption());
    });
}
