import { Command } from 'commander';
import { diagnose } from '../../engine/features/doctor/diagnose';
import type { DoctorReport } from '../../engine/reports/doctor';
import { interruption } from '../command-thread';
import { plain } from '../print/text';
import { type OutputOptions, printReport, pythonOption, withOutputOptions } from '../shared-options';

export function doctorCommand(): Command {
  const command = new Command('doctor').description('show what Inquest finds from this folder, and what is missing');
  return withOutputOptions(command.addOption(pythonOption())).action(
    async (options: OutputOptions & { python?: string }) => {
      const overrides = { python: { interpreter: options.python } };
      printReport(await diagnose({ cwd: process.cwd(), overrides }, interruption()), options, formatChecks);
    },
  );
}

function formatChecks({ checks }: DoctorReport): string {
  const width = Math.max(...checks.map(({ name }) => name.length));
  const lines = checks.map(
    ({ name, status, detail, cure }) =>
      `${status.padEnd(8)}${name.padEnd(width + 2)}${detail}${cure ? `\n${' '.repeat(width + 10)}${cure}` : ''}`,
  );
  return plain(lines.join('\n'));
}
