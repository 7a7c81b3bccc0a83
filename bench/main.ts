import { Command } from 'commander';
import { activationCommand } from './activation';
import { applicationsCommand } from './changes/applications';
import { changesCommand } from './changes/changes-command';
import { cloneAuditCommands } from './clone-audit/commands';
import { cloneCommands } from './clones/commands';
import { faultsCommand } from './faults/faults-command';
import { trainFaultsCommand } from './faults/train-command';
import { badModelsCommand } from './model/bad-models-command';
import { dialogsCommand } from './model/dialogs';
import { observedCommand } from './observed/functions-command';
import { observedMutantsCommand } from './observed/mutants-command';
import { oracleCheckCommands } from './oracle-checks/commands';
import { oracleCommands } from './oracles/commands';
import { regressionEditsCommand } from './regressions/as-edits-command';
import { mineJavaCommand } from './regressions/java/mine-command';
import { mineNpmCommand } from './regressions/npm/mine-command';
import { regressionsCommand } from './regressions/regressions-command';
import { trainLiveCommand } from './regressions/train-live-command';
import { javaBodiesCommand } from './snippets/java-bodies-command';
import { snippetsCommand } from './snippets/snippets-command';
import { suitesCommand } from './suites/suites-command';
import { trainValuesCommand } from './values/train-command';
import { valuesCommand } from './values/values-command';
import { warmTrialsCommand } from './warm-trials';

/** Each benchmark or trainer adds its own subcommand. */
const commands: Command[] = [
  snippetsCommand,
  javaBodiesCommand,
  changesCommand,
  applicationsCommand,
  activationCommand,
  warmTrialsCommand,
  faultsCommand,
  trainFaultsCommand,
  regressionsCommand,
  regressionEditsCommand,
  suitesCommand,
  mineNpmCommand,
  mineJavaCommand,
  trainLiveCommand,
  badModelsCommand,
  dialogsCommand,
  valuesCommand,
  trainValuesCommand,
  ...oracleCommands,
  ...oracleCheckCommands,
  observedCommand,
  observedMutantsCommand,
  ...cloneCommands,
  ...cloneAuditCommands,
];

const program = new Command('npm run bench --').description('Measure Inquest, or train the weights that it ships.');
for (const command of commands) program.addCommand(command);
if (process.argv.length <= 2) program.outputHelp();
else {
  program.parseAsync().catch((error: unknown) => {
    console.error(error instanceof Error ? error.message : error);
    process.exitCode = 2;
  });
}
