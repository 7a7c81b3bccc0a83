#!/usr/bin/env node
import { join } from 'node:path';
import { runInThread } from './command-thread';

runInThread(join(__dirname, 'cli-program.js'));
