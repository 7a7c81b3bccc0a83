import { Command, Option } from 'commander';
import { isFolder } from '../../engine/features/clones/open-workspace';
import { reproduceStudy } from '../clone-audit/reproduce-study';
import { measurePairs } from './measure-pairs';
import { measureScan, type ScanOptions } from './measure-scan';
import { dataPathOf, readPairs } from './read-pairs';

const parts = ['pairs', 'audit', 'scan'] as const;

interface Options extends ScanOptions {
  data?: string;
  answers?: string;
  only?: (typeof parts)[number];
}

export const clonesCommand = new Command('clones')
  .description('Measure the built-in clone detector and its segments, the audit, and a scan beside jscpd.')
  .option('--data <path>', 'a folder, or one JSON Lines file (plain or gzip), of pairs')
  .option('--answers <file>', 'write {id, clone, score, segments} for each pair, and measure the pairs alone')
  .addOption(new Option('--only <part>', 'measure one part').choices(parts))
  .option('--corpus <folder>', 'the code to scan (default: the standard library of python3, without its test package)')
  .option('--jscpd <program>', 'the jscpd to compare with (default: installed into .cache)')
  .option('--rounds <number>', 'how often each scan is timed', Number, 3)
  .action(async (options: Options) => {
    const only = options.only ?? (options.answers === undefined ? undefined : 'pairs');
    const wants = (part: Options['only']) => only === undefined || only === part;
    if (wants('pairs')) await measurePairs(await readPairs(options.data), options.answers);
    if (wants('audit') && isFolder(dataPathOf(options.data))) await reproduceStudy(dataPathOf(options.data));
    if (wants('scan')) await measureScan(options);
  });
