import { Command } from 'commander';
import { auditClones } from '../../engine/features/clones/audit/audit-clones';
import { interruption } from '../command-thread';
import { exitStatus } from '../exit-status';
import { formatAudit } from '../print/clone-audit';
import { type OutputOptions, printReport, withOutputOptions } from '../shared-options';
import { chosenDetectors, type DetectorOptions, withDetectorOptions } from './clone-detector-options';

interface Options extends OutputOptions, DetectorOptions {
  ignoreSheetColumns?: boolean;
  record?: string;
}

export function auditCommand(): Command {
  const command = new Command('audit')
    .description('measure how well detectors decide, and whether they do so for the reasons that people give')
    .argument('[pairs]', "labelled pairs as JSON Lines, or recorded predictions as CSV (default: the project's labels)")
    .option('--record <file>', 'save the answers as recorded predictions, in a new CSV file')
    .option('--ignore-sheet-columns', 'pass over sheet_human and sheet_rows in recorded predictions');
  return withOutputOptions(withDetectorOptions(command)).action(async (pairs: string | undefined) => {
    const options = command.optsWithGlobals<Options>();
    const { choices: detectors, services } = chosenDetectors(options);
    const { record, ignoreSheetColumns } = options;
    const request = { cwd: process.cwd(), pairs, detectors, record, ignoreSheetColumns };
    const report = await auditClones(request, { ...services, signal: interruption() });
    printReport(report, options, formatAudit);
    process.exitCode =
      report.problem || report.warnings.length > 0 ? exitStatus.couldNotDoIt : exitStatus.nothingToActOn;
  });
}
