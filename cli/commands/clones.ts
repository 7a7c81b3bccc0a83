import { Command } from 'commander';

export const clonesCommand = (): Command => new Command('clones');
