#!/usr/bin/env node
// Meltano runs a tap as one executable with flags alone.
process.argv.splice(2, 0, 'tap');
require('./quinzee.cjs');
