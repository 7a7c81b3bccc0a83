import type { Command } from 'commander';
import { cloneBlocksCommand } from './blocks-command';
import { clonesCommand } from './clones-command';
import { cloneMergesCommand } from './merges-command';
import { trainClonesCommand } from './training/train-command';

export const cloneCommands: Command[] = [clonesCommand, cloneBlocksCommand, cloneMergesCommand, trainClonesCommand];
