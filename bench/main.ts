import { Command } from 'commander';
import { faultsCommand } from './faults/faults-command';
import { trainFaultsCommand } from './faults/train-command';
import { dialogsCommand } from './model/dialogs';

/** Each benchmark or trainer adds its own subcommand. */
const commands: Command[] = [faultsCommand, trainFaultsCommand, dialogsCommand];

const program = new Command('npm run bench --').description('Measure Inquest, or train the weights that it ships.');
for (const command of commands) program.addCommand(command);
if (process.argv.length <= 2) program.outputHelp();
else {
  program.parseAsync().catch((error: unknown) => {
    console.error(error instanceof Error ? error.message : error);
    process.exitCode = 2;
  });
}
