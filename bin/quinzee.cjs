#!/usr/bin/env node
// Each running query holds one of libuv's threads. An ES module would set their number too late.
process.env.UV_THREADPOOL_SIZE ??= '64';
// Node 22 and later can keep the compiled code between runs.
require('node:module').enableCompileCache?.();
import('../dist/cli.js');
