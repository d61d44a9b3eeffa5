// Bundles the source into dist/. A few large files load several times faster than hundreds of small ones.
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import esbuild from 'esbuild';

/** The folders of the packages whose code is in dist/. */
const bundled = new Set();

async function build(options) {
  const { metafile } = await esbuild.build({ ...options, metafile: true });
  for (const path of Object.keys(metafile.inputs)) {
    const folder = /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(path)?.[0];
    if (folder) bundled.add(folder);
  }
}

/** The server needs only flechette's writer, and loading the whole package would add a tenth to its start-up. */
const arrowWriter = {
  name: 'arrow-writer',
  setup: (bundler) =>
    bundler.onResolve({ filter: /^@uwdata\/flechette$/ }, ({ path, resolveDir }) =>
      resolveDir.endsWith(join('server', 'results'))
        ? { path: fileURLToPath(import.meta.resolve(path)), sideEffects: false }
        : undefined,
    ),
};

await build({
  entryPoints: { index: 'src/index.ts', loader: 'src/loader/index.ts', cli: 'src/cli/main.ts' },
  outdir: 'dist',
  bundle: true,
  splitting: true,
  format: 'esm',
  platform: 'node',
  target: 'node20.20',
  packages: 'external',
  plugins: [arrowWriter],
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

const notices = [...bundled].sort().map((folder) => {
  const file = readdirSync(folder).find((name) => /^licen[cs]e/i.test(name));
  return `${folder.split('node_modules/').at(-1)}\n\n${readFileSync(join(folder, file), 'utf8')}`;
});
writeFileSync('dist/THIRD-PARTY-LICENSES.txt', notices.join('\n\n'));
