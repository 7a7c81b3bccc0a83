import type { Command } from 'commander';
import { trainClonesCommand } from './train-command';

export const cloneCommands: Command[] = [trainClonesCommand];
