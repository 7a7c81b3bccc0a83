import { Command, CommanderError } from 'commander';
import { version } from '../package.json';
import { allCommands } from './commands/all';
import { exitStatus } from './exit-status';
import { plain } from './print/text';

const program = new Command('inquest')
  .description('Explainable code analysis, with evidence that you can rerun.')
  .version(version);
program.exitOverride().showHelpAfterError('Run it with --help for the options.');
for (const command of allCommands()) program.addCommand(command.copyInheritedSettings(program));

program.parseAsync().catch((error: unknown) => {
  if (error instanceof CommanderError) {
    process.exitCode = error.exitCode === 0 ? exitStatus.nothingToActOn : exitStatus.couldNotDoIt;
    return;
  }
  const cancelled = error instanceof Error && error.name === 'AbortError';
  const detail = error instanceof Error ? error.stack : String(error);
  // The main thread tells of a cancel, since this one may not live to.
  if (!cancelled) console.error(plain(`Inquest met an error of its own. Please report it, with this text:\n${detail}`));
  process.exitCode = exitStatus.couldNotDoIt;
});
