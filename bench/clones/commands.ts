import type { Command } from 'commander';
import { clonesCommand } from './clones-command';
import { trainClonesCommand } from './train-command';

export const cloneCommands: Command[] = [clonesCommand, trainClonesCommand];
