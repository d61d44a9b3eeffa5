#!/usr/bin/env node
// Each running query holds one of libuv's threads. An ES module would set their number too late.
process.env.UV_THREADPOOL_SIZE ??= '64';
import('../dist/cli.js');
