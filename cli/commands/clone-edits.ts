import { Command, InvalidArgumentError } from 'commander';
import { editAndCompare } from '../../engine/agent/edit-and-compare';
import { type CloneEditRequest, cloneEditRequestSchema, type Place } from '../../engine/features/clones/clone-requests';
import { interruption } from '../command-thread';
import { exitStatus } from '../exit-status';
import { formatCloneEdit } from '../print/clone-edits';
import { plain } from '../print/text';
import {
  collect,
  type OutputOptions,
  printReport,
  pythonOption,
  wholeNumber,
  withOutputOptions,
} from '../shared-options';
import { parsePlace, placeIn } from './places';

interface Options extends OutputOptions {
  in?: string[];
  name?: string;
  base?: string;
  seed?: number;
  python?: string;
}

export function editCommands(): Command[] {
  const merge: Command = new Command('merge')
    .description('print a diff that leaves one copy of a group, with the verdict on it; no file is written')
    .argument('<group...>', "the group's id, one member as FILE:LINE, or just the members to merge")
    .option('--name <name>', 'the name of the new function', parseName)
    .action((given: string[]) => {
      const members = given.flatMap((text) => placeIn(text) ?? []);
      if (members.length === given.length) return edit({ action: 'merge', members }, merge);
      const [id = ''] = given;
      if (given.length > 1 || !/^[\da-f]{4,16}$/.test(id))
        merge.error("error: give a group's id, or its members as FILE:LINE");
      return edit({ action: 'merge', id }, merge);
    });
  const follow: Command = new Command('follow')
    .description('print a diff that gives the twins of an edited function or block the same edit; no file is written')
    .argument('<file:line>', 'any line of the edited code', parsePlace)
    .option('--base <ref>', 'the commit before the edit (default: the last one)')
    .action((place: Place) => edit({ action: 'follow', members: [place] }, follow));
  return [merge, follow].map((command) =>
    withOutputOptions(
      command
        .option('--in <path>', 'where to look for the clones (default: this folder); may be repeated', collect)
        .option('--seed <number>', 'seeds the inputs of the verdict (default: 0)', wholeNumber(0))
        .addOption(pythonOption()),
    ),
  );
}

function parseName(text: string): string {
  if (cloneEditRequestSchema.shape.name.safeParse(text).success) return text;
  throw new InvalidArgumentError('Give a name of letters, digits and underscores.');
}

async function edit(what: Pick<CloneEditRequest, 'action' | 'id' | 'members'>, command: Command): Promise<void> {
  // `clones` takes the options that both have.
  const options = command.optsWithGlobals<Options>();
  const { name, base, seed } = options;
  const request = {
    ...what,
    cwd: process.cwd(),
    paths: options.in,
    name,
    base,
    seed,
    overrides: { python: { interpreter: options.python } },
  };
  const report = await editAndCompare(request, {
    signal: interruption(),
    onProgress: (message) => console.error(plain(`${message}…`)),
  });
  // The edits hold whole lines as they are, secrets included.
  printReport({ ...report, edits: undefined }, options, formatCloneEdit);
  process.exitCode = {
    offered: exitStatus.nothingToActOn,
    refused: exitStatus.finding,
    'not-run': exitStatus.couldNotDoIt,
  }[report.outcome];
}
