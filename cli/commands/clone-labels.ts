import { Command, InvalidArgumentError, Option } from 'commander';
import type { Place } from '../../engine/features/clones/clone-requests';
import { dismissClones } from '../../engine/features/clones/labels/dismiss-clones';
import { importLabels } from '../../engine/features/clones/labels/import-labels';
import { labelPair } from '../../engine/features/clones/labels/label-pair';
import { listLabels } from '../../engine/features/clones/labels/list-labels';
import type { LabelChange } from '../../engine/reports/clone-labels';
import type { SegmentValue } from '../../engine/reports/clones';
import type { Location } from '../../engine/reports/common';
import { interruption } from '../command-thread';
import { exitStatus } from '../exit-status';
import { formatLabelChange, formatLabels } from '../print/clone-labels';
import { type OutputOptions, printReport, withOutputOptions } from '../shared-options';
import { parsePlace, placeIn } from './places';

interface Options extends OutputOptions {
  author?: string;
  clone?: boolean;
  notClone?: boolean;
  coreSimilarity?: Location[];
  similarity?: Location[];
  difference?: Location[];
  coreDifference?: Location[];
  verdict?: boolean;
  selection?: Location[];
  sources?: string;
  undo?: boolean;
  reason?: string;
  in?: string[];
}

const selectionForms = 'FILE:LINE, FILE:LINE-LINE or FILE:LINE:COLUMN-LINE:COLUMN';

export const labelCommands = (): Command[] =>
  [labelCommand(), unlabelCommand(), listCommand(), importCommand(), dismissCommand(false), dismissCommand(true)].map(
    withOutputOptions,
  );

const pairCommand = (name: string): Command =>
  new Command(name)
    .argument('<a>', 'any line of one function, as FILE:LINE', parsePlace)
    .argument('<b>', 'any line of the other', parsePlace)
    .option('--author <name>', "whose labels they are (default: git's user.name)")
    .addHelpText(
      'after',
      `\nA selection is ${selectionForms}. Its end column is exclusive.\nGive an option again for each selection.`,
    );

function labelCommand(): Command {
  const command = pairCommand('label')
    .description('say whether two functions are clones, and which parts make them so')
    .addOption(new Option('--clone', 'they are clones').conflicts('notClone'))
    .option('--not-clone', 'they are not')
    .option('--core-similarity <selection>', '+2: shared, and the result depends on it', addSelection)
    .option('--similarity <selection>', '+1: shared, and incidental', addSelection)
    .option('--difference <selection>', '-1: not shared, and incidental', addSelection)
    .option('--core-difference <selection>', '-2: not shared, and the result depends on it', addSelection);
  return command.action(async (a: Place, b: Place) => {
    const options = command.optsWithGlobals<Options>();
    const valued = (value: SegmentValue, locations: Location[] = []) =>
      locations.map((location) => ({ location, value }));
    const selections = [
      ...valued(2, options.coreSimilarity),
      ...valued(1, options.similarity),
      ...valued(-1, options.difference),
      ...valued(-2, options.coreDifference),
    ];
    // A later label replaces what it overlaps, and the narrower of two is surely the exception.
    selections.sort((first, second) => breadthOf(second.location) - breadthOf(first.location));
    const clone = options.notClone ? false : options.clone;
    if (clone === undefined && selections.length === 0)
      command.error('error: give --clone, --not-clone or a selection to label');
    finish(await labelPair({ cwd: process.cwd(), a, b, author: options.author, clone, selections }), options);
  });
}

function unlabelCommand(): Command {
  const command = pairCommand('unlabel')
    .description('take back your labels on a pair: all of them, unless an option says which')
    .option('--verdict', 'your verdict')
    .option('--selection <selection>', 'your labels on this code', addSelection);
  return command.action(async (a: Place, b: Place) => {
    const options = command.optsWithGlobals<Options>();
    const { author, verdict, selection } = options;
    const selections = selection?.map((location) => ({ location, value: null }));
    const what = { clone: verdict ? null : undefined, selections, clear: !verdict && !selection };
    finish(await labelPair({ cwd: process.cwd(), a, b, author, ...what }), options);
  });
}

function listCommand(): Command {
  const command = new Command('labels').description("list everyone's labels, merged, and the dismissed groups");
  return command.action(async () => {
    const report = await listLabels({ cwd: process.cwd() });
    printReport(report, command.optsWithGlobals<Options>(), formatLabels);
    if (report.problem) process.exitCode = exitStatus.couldNotDoIt;
  });
}

function importCommand(): Command {
  const command = new Command('import')
    .description("add labels in the formats of Abid, Cai and Jiang's study, or someone's clone-labels.json")
    .argument('<paths...>', 'files of labels, or folders that hold them')
    .option('--author <name>', "whose labels they are (default: the name of each file's folder)")
    .option('--sources <folder>', 'where the labelled code is (default: this project)')
    .option('--undo', 'take back what importing these files added');
  return command.action(async (paths: string[]) => {
    const options = command.optsWithGlobals<Options>();
    const { author, sources, undo } = options;
    finish(await importLabels({ cwd: process.cwd(), paths, author, sources, undo }), options);
  });
}

function dismissCommand(undo: boolean): Command {
  const command = new Command(undo ? 'undismiss' : 'dismiss')
    .description(undo ? 'report a dismissed group again' : 'mark a group as deliberate, so that scans leave it out')
    .argument('<group...>', "the group's id, or one or all of its members as FILE:LINE");
  if (!undo) {
    command
      .option('--reason <text>', 'why the copies should stay')
      .option(
        '--in <path>',
        'a file or folder to look for the group in (default: this folder)',
        (path, earlier: string[] = []) => [...earlier, path],
      )
      .option('--author <name>', "who decided it (default: git's user.name)");
  }
  return command.action(async (group: string[]) => {
    const options = command.optsWithGlobals<Options>();
    const members = group.flatMap((text) => placeIn(text) ?? []);
    const id = group.length === 1 && members.length === 0 ? group[0] : undefined;
    if (id === undefined && members.length < group.length) command.error('error: give one id, or members as FILE:LINE');
    const { author, reason, in: paths } = options;
    finish(
      await dismissClones({ cwd: process.cwd(), id, members, paths, author, reason, undo }, { signal: interruption() }),
      options,
    );
  });
}

function finish(report: LabelChange, options: Options): void {
  printReport(report, options, formatLabelChange);
  if (report.problem) process.exitCode = exitStatus.couldNotDoIt;
}

function addSelection(text: string, earlier: Location[] = []): Location[] {
  const [, file, ...digits] = /^(.+?):(\d+)(?::(\d+)-(\d+):(\d+)|-(\d+))?$/.exec(text) ?? [];
  const [startLine = 0, startColumn, columnsLine, endColumn, lastLine] = digits.map((each) =>
    each ? Number(each) : undefined,
  );
  const endLine = columnsLine ?? lastLine ?? startLine;
  if (!file || /:\d+$/.test(file) || startLine < 1 || endLine < startLine || startColumn === 0) {
    throw new InvalidArgumentError(`Give ${selectionForms}, counting from 1.`);
  }
  return [...earlier, { file, startLine, endLine, startColumn, endColumn }];
}

const breadthOf = ({ startLine, endLine, startColumn = 0, endColumn = 9999 }: Location): number =>
  (endLine - startLine) * 10_000 + endColumn - startColumn;
