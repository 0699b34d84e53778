#!/usr/bin/env node
import { fileURLToPath } from 'node:url';
import { becomeNode } from './runtime.js';

const main = fileURLToPath(new URL('../dist/main.js', import.meta.url));
becomeNode(['--no-node-snapshot', main, ...process.argv.slice(2)]);
