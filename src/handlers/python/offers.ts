/** The versions of packages that a routine could list: those in the cache, and those that pip's index offers. */

import { canonicalName, distinctVersions, installedPackages, type PackageVersion } from './installed.js';
import { nearestInterpreter } from './interpreters.js';
import { isPackageName, runPip } from './packages.js';

const PREFERRED_MINOR = 11;

const answers = new Map<string, PackageVersion[]>();

async function offersOf(name: string): Promise<PackageVersion[]> {
  const interpreter = await nearestInterpreter(PREFERRED_MINOR);
  if (!interpreter) return [];
  // A package that the index lacks, or an index out of reach, leaves only what the cache holds.
  const listing = await runPip(interpreter, ['index', 'versions', '--retries=0', name]).catch(() => '');
  const versions = /^Available versions: (.+)$/m.exec(listing)?.[1]?.split(', ') ?? [];
  return versions.map((version) => ({ name, version, minor: interpreter.minor }));
}

/** An index cannot be listed whole, so it is asked only about the names given. */
export async function availablePackages(names: readonly string[]): Promise<PackageVersion[]> {
  const offered: PackageVersion[] = [];
  for (const name of new Set(names.filter(isPackageName).map(canonicalName))) {
    const offers = answers.get(name) ?? (await offersOf(name));
    if (offers.length) answers.set(name, offers);
    offered.push(...offers);
  }
  return distinctVersions([...installedPackages(), ...offered]);
}
