import type { Command } from 'commander';

export const cloneAuditCommands: Command[] = [];
