/** Installs the wheels that a routine lists into a shared cache, with the interpreter's own venv and pip. */

import { execFile } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { mkdir, mkdtemp, rename, rm } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { listOf } from '../../catalog/external-access.js';
import type { Routine } from '../../catalog/objects.js';
import { cachePath } from '../../common/package-files.js';
import { handlerUnavailable, invalidPackage } from '../../errors/handlers.js';
import { canonicalName, installedPackages, linkPackage } from './installed.js';
import type { Interpreter } from './interpreters.js';

const run = promisify(execFile);

const NAME = String.raw`[a-z0-9](?:[\w.-]*[a-z0-9])?`;
const VERSION = String.raw`(?:[<>]=?|[=!~]=|=)[\w.*+!]+`;
/** A name, extras and versions. URLs, paths, markers and options have no place in it. */
const REQUIREMENT = new RegExp(String.raw`^(${NAME})(\[${NAME}(?:,${NAME})*\])?(${VERSION}(?:,${VERSION})*)?$`);
const ARCHIVE = /\.(whl|zip|tar|gz|tgz|bz2|tbz|xz|txz|tlz|lz|lzma)$/;

export const isPackageName = (text: string): boolean => REQUIREMENT.exec(text)?.[1] === text;

/** The requirement as pip reads it. Conda's `=1.2` means any 1.2 release. */
function requirementOf(written: string): string {
  const [text, name = '', extras = '', versions = ''] =
    REQUIREMENT.exec(written.toLowerCase().replaceAll(' ', '')) ?? [];
  if (!text || ARCHIVE.test(name) || ARCHIVE.test(text)) throw invalidPackage(written);
  return name + extras + versions.replace(/^=([\d.]*\d)$/, '==$1.*').replace(/^=(?!=)/, '==');
}

/** As on Snowflake, a procedure always has Snowpark. Its driver needs pyarrow to make a pandas DataFrame. */
export function requirementsOf(routine: Routine): string[] {
  const listed = listOf(routine, 'PACKAGES').map(requirementOf);
  const names = listed.map((requirement) => canonicalName(REQUIREMENT.exec(requirement)?.[1] ?? ''));
  const implied = ['snowflake-snowpark-python', ...(names.includes('pandas') ? ['pyarrow'] : [])];
  return [...listed, ...(routine.kind === 'procedure' ? implied.filter((name) => !names.includes(name)) : [])];
}

const digest = (value: unknown): string =>
  createHash('sha256').update(JSON.stringify(value)).digest('hex').slice(0, 20);

const building = new Map<string, Promise<string>>();

/** A folder is built aside and moved into place, so no other process or later run sees half of one. */
async function buildAside(path: string, build: (draft: string) => Promise<unknown>): Promise<string> {
  await mkdir(dirname(path), { recursive: true });
  const draft = await mkdtemp(`${path}-`);
  try {
    await build(draft);
    await rename(draft, path);
  } catch (error) {
    await rm(draft, { recursive: true, force: true });
    if (!existsSync(path)) throw error;
  }
  return path;
}

async function cached(path: string, build: (draft: string) => Promise<unknown>): Promise<string> {
  if (existsSync(path)) return path;
  const pending = building.get(path) ?? buildAside(path, build).finally(() => building.delete(path));
  building.set(path, pending);
  return pending;
}

function reasonFor(error: unknown): string {
  const { stderr = '', stdout = '', message } = error as Error & { stderr?: string; stdout?: string };
  const lines = `${stdout}${stderr}`.split('\n');
  return (
    lines.findLast((line) => line.startsWith('ERROR'))?.slice(0, 500) ?? (lines.join(' ').trim().slice(-500) || message)
  );
}

interface Report {
  readonly install: readonly { readonly metadata: { readonly name: string; readonly version: string } }[];
}

const PIP_OPTIONS = ['--only-binary=:all:', '--no-input', '--disable-pip-version-check'];

/** Returns what pip printed. */
export async function runPip(
  { executable }: Interpreter,
  [verb = '', ...args]: readonly string[],
  cwd?: string,
): Promise<string> {
  const makeVenv = (path: string) => run(executable, ['-I', '-m', 'venv', '--upgrade-deps', path]);
  const venv = await cached(cachePath('pip', digest(executable)), makeVenv);
  const command = ['-I', '-m', 'pip', verb, ...PIP_OPTIONS, ...args];
  return (await run(join(venv, 'bin', 'python'), command, { cwd, maxBuffer: 2 ** 28 })).stdout;
}

/** Whatever another list has already brought into the cache is linked from there. */
async function install(interpreter: Interpreter, wanted: readonly string[], folder: string): Promise<void> {
  const pip = (...args: string[]) => runPip(interpreter, ['install', '--quiet', ...args], folder);
  const report: Report = JSON.parse(await pip('--dry-run', '--ignore-installed', '--report=-', '--', ...wanted));
  const known = installedPackages().filter((item) => item.minor === interpreter.minor);
  const resolved = report.install.map(({ metadata: { name, version } }) => ({
    pin: `${name}==${version}`,
    copy: known.find((item) => item.name === canonicalName(name) && item.version === version),
  }));
  const missing = resolved.filter(({ copy }) => !copy).map(({ pin }) => pin);
  if (missing.length) await pip('--no-deps', '--target', folder, '--', ...missing);
  for (const { copy } of resolved) if (copy) await linkPackage(copy, folder);
}

/** Returns the folder that holds the packages. */
export async function installPackages(
  interpreter: Interpreter,
  requirements: readonly string[],
  notice: (message: string) => void,
): Promise<string> {
  const { minor } = interpreter;
  const wanted = [...new Set(requirements)].sort();
  const described = `${wanted.join(', ')} for Python 3.${minor}`;
  try {
    return await cached(cachePath('packages', `3.${minor}-${digest([process.arch, wanted])}`), async (draft) => {
      notice(`Installing ${described}. This happens once.`);
      await install(interpreter, wanted, draft);
      notice(`Installed ${described}.`);
    });
  } catch (error) {
    throw handlerUnavailable(`Cannot install ${described}: ${reasonFor(error)}`);
  }
}
