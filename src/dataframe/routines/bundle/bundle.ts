/** Bundles a handler, its imports and the runtime into the body of a plain JavaScript routine. */

import { createHash } from 'node:crypto';
import { dirname, join, relative, resolve, sep } from 'node:path';
import { eachMapping, TraceMap } from '@jridgewell/trace-mapping';
import { type BuildFailure, build, type Plugin } from 'esbuild';
import { packagePath } from '../../../common/package-files.js';
import { DataFrameError } from '../../errors.js';
import type { Definition } from '../definition.js';
import type { Site, Sites } from '../runtime/trace.js';
import { type HandlerModule, handlerModule, type NameRoutine, ROUTINE_FACTORY } from './closure.js';

/** The package ships its source, so that a bundle takes only the parts that it uses. */
const SOURCE = packagePath('src');
const own = (path: string): string => join(SOURCE, 'dataframe', path);

const HANDLER = 'quinzee:handler';
/** Fills the variable that hides the native Promise from the whole bundle, esbuild's own helpers included. */
const PROMISE = 'quinzee:promise';

/** Snowflake prints the line that threw, so lines are kept short. */
const LINE_LENGTH = 200;

/** What stands in for the modules that need Node. */
const STAND_INS = new Map([
  [join(SOURCE, 'index.ts'), own('index.ts')],
  [own('routines/registry.ts'), own('routines/runtime/registry.ts')],
  [own('output/arrow.ts'), own('routines/runtime/arrow.ts')],
]);

const ENTRIES = new Map([
  ['quinzee', own('index.ts')],
  ['quinzee/loader', join(SOURCE, 'loader/portable.ts')],
  [ROUTINE_FACTORY, own('routines/definition.ts')],
]);

const resolver = (handler: HandlerModule): Plugin => ({
  name: 'quinzee',
  setup(builder) {
    // The suffix keeps it apart from the whole file, which another module may import.
    const cut = { path: handler.path, suffix: '?handler' };
    builder.onResolve({ filter: new RegExp(`^${PROMISE}$`) }, ({ path }) => ({ path, namespace: 'node_modules' }));
    builder.onLoad({ filter: /./, namespace: 'node_modules' }, () => ({
      contents: "import { QueuedPromise } from './promise.js'; Promise = QueuedPromise;",
      resolveDir: own('routines/runtime'),
    }));
    builder.onResolve({ filter: /^quinzee/ }, ({ path }) => (path === HANDLER ? cut : { path: ENTRIES.get(path) }));
    builder.onResolve({ filter: /^\..*\.js$/ }, ({ path, resolveDir }) => {
      const file = resolve(resolveDir, path.replace(/js$/, 'ts'));
      return file.startsWith(SOURCE + sep) ? { path: STAND_INS.get(file) ?? file, sideEffects: false } : undefined;
    });
    builder.onResolve({ filter: /^node:buffer$/ }, ({ importer }) =>
      importer.startsWith(SOURCE + sep) ? { path: own('routines/runtime/buffer.ts') } : undefined,
    );
    builder.onLoad({ filter: /./ }, ({ suffix }) =>
      suffix === cut.suffix ? { contents: handler.text, loader: 'ts' } : undefined,
    );
  },
});

function explained({ errors: [first] = [], message }: BuildFailure): DataFrameError {
  const missing = /^No matching export .* for import "(.*)"/.exec(first?.text ?? '')?.[1];
  if (missing) return new DataFrameError(`The routine uses '${missing}', which cannot travel to the warehouse.`);
  const where = first?.location ? ` in ${first.location.file.replace(/\?handler$/, '')}:${first.location.line}` : '';
  return new DataFrameError(
    `The routine cannot be bundled: ${first?.text ?? message}${where}. Node's own modules cannot travel.`,
  );
}

async function compile({ kind, options }: Definition, handler: HandlerModule): Promise<{ code: string; map: string }> {
  const runtime = (name: string): string => JSON.stringify(own(`routines/runtime/${name}.ts`));
  const signature = JSON.stringify({ args: options.args ?? [], returns: options.returns });
  const contents = `${kind === 'procedure' ? `import '${PROMISE}';` : ''}
    import { adapt } from ${runtime(kind)};
    import { locate } from ${runtime('trace')};
    import handler from '${HANDLER}';
    routine = { run: adapt(${signature}, handler), locate: locate(sites) };`;
  const { outputFiles } = await build({
    stdin: { contents, resolveDir: SOURCE, sourcefile: own('entry.ts') },
    absWorkingDir: dirname(handler.path),
    outfile: 'bundle.js',
    write: false,
    bundle: true,
    minify: true,
    lineLimit: LINE_LENGTH,
    sourcemap: 'external',
    sourcesContent: false,
    legalComments: 'eof',
    format: 'iife',
    platform: 'browser',
    target: 'es2020',
    // Native async functions would use the native Promise, whose jobs run only after the procedure has returned.
    supported: { 'async-await': false, 'async-generator': false, 'for-await': false, 'dynamic-import': false },

    plugins: [resolver(handler)],
    logLevel: 'silent',
  }).catch((failure: BuildFailure) => Promise.reject(explained(failure)));
  const text = (suffix: string): string => outputFiles.find(({ path }) => path.endsWith(suffix))?.text ?? '';
  return { code: text('.js'), map: text('.map') };
}

/** Where each line of the program's own files starts in the bundle. */
function sitesOf(map: string, folder: string): Omit<Sites, 'probe'> {
  const [files, starts]: [string[], Site[]] = [[], []];
  eachMapping(new TraceMap(map), ({ source, generatedLine, generatedColumn, originalLine }) => {
    const path = resolve(folder, source?.replace(/\?handler$/, '') ?? SOURCE);
    const isProgram = !path.startsWith(SOURCE) && !relative(folder, path).includes('node_modules');
    const name = relative(folder, path).replaceAll(sep, '/');
    if (isProgram && !files.includes(name)) files.push(name);
    const [file, line] = isProgram ? [files.indexOf(name), originalLine ?? 0] : [-1, 0];
    const last = starts.at(-1);
    if (last?.[2] !== file || last[3] !== line) starts.push([generatedLine, generatedColumn, file, line]);
  });
  return { files, starts };
}

/** SQL gives the handler's parameters their names in upper case, where JSON would hide the global. */
function sqlParameters({ kind, options }: Definition, { parameters }: HandlerModule): string[] {
  const written = parameters.slice(kind === 'procedure' ? 1 : 0);
  const names = (options.args ?? []).map((_, i) => (written[i] ?? '').replace(/(?<=[a-z])[A-Z]/g, '_$&').toUpperCase());
  const isUsable = (name: string, i: number) => /^(?!JSON$|ARG\d)[A-Z]\w*$/.test(name) && names.indexOf(name) === i;
  return names.map((name, i) => (isUsable(name, i) ? name : `ARG${i + 1}`));
}

const guarded = (call: string): string =>
  `try {\n  return ${call};\n} catch (error) {\n  throw routine.locate(error);\n}`;

function bodyOf(kind: Definition['kind'], load: string, parameters: readonly string[], cache: string): string {
  const run = guarded(`routine.run(${parameters.join(', ')})`);
  if (kind === 'procedure') return `var routine = ${load};\n${run}`;
  // The body of a function runs for every row, and that of a table function for every partition.
  const routine = `var routine = globalThis.${cache} || (globalThis.${cache} = ${load});`;
  if (kind === 'function') return `${routine}\n${run}`;
  const args = parameters.map((name) => `row.${name}`).join(', ');
  const method = (call: string): string => `var routine = this.routine;\n${guarded(call)}`;
  return `{\ninitialize: function () {\n${routine}\nthis.routine = routine;\n${guarded('this.partition = routine.run()')}\n},
processRow: function (row, writer) {\n${method(`this.partition.process([${args}], writer)`)}\n},
finalize: function (writer) {\n${method('this.partition.end(writer)')}\n}\n}`;
}

export async function bundle(
  definition: Definition,
  nameRoutine: NameRoutine,
): Promise<{ body: string; parameters: string[] }> {
  const handler = await handlerModule(definition, nameRoutine);
  const { code, map } = await compile(definition, handler);
  const sites = JSON.stringify(sitesOf(map, dirname(handler.path)));

  const shadows = definition.kind === 'procedure' ? ', Promise' : '';
  const load = `(function () { var routine${shadows}, sites = ${sites}; sites.probe = new Error().stack;\n${code}\nreturn routine; })()`;
  const parameters = sqlParameters(definition, handler);
  const cache = `quinzee_${createHash('sha256').update(load).digest('hex').slice(0, 16)}`;
  return { body: bodyOf(definition.kind, load, parameters, cache), parameters };
}
