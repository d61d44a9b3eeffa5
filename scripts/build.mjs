// Bundles the source into dist/. A few large files load several times faster than hundreds of small ones.
import { build } from 'esbuild';

await build({
  entryPoints: { index: 'src/index.ts', loader: 'src/loader/index.ts', cli: 'src/cli/main.ts' },
  outdir: 'dist',
  bundle: true,
  splitting: true,
  format: 'esm',
  platform: 'node',
  target: 'node20.20',
  packages: 'external',
  logLevel: 'warning',
});

// The two halves of the JavaScript worker stand alone, since its sandbox shows it only their folder.
const worker = { bundle: true, target: 'node20.20', logLevel: 'warning' };
await build({
  ...worker,
  entryPoints: ['src/handlers/javascript/worker/main.ts'],
  outfile: 'dist/javascript/worker.cjs',
  platform: 'node',
});
await build({
  ...worker,
  entryPoints: ['src/handlers/javascript/realm/main.ts'],
  outfile: 'dist/javascript/realm.js',
  globalName: 'realm',
});

// The console's page carries its editor with it, and loads nothing from elsewhere.
await build({
  entryPoints: ['main.ts', 'style.css', 'index.html', 'icon.svg'].map((name) => `src/console/${name}`),
  outdir: 'dist/console',
  bundle: true,
  minify: true,
  format: 'esm',
  loader: { '.html': 'copy', '.svg': 'copy' },
  logLevel: 'warning',
});
