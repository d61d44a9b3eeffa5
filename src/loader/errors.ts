/** Why a load was refused or stopped. Whatever the cause, its data and state are as they were. */

export class LoadError extends Error {}

export const reasonOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));

/** Names the place of a fault: a file and its line, or a resource and its record. */
export const faultIn = (place: string, cause: unknown): LoadError =>
  new LoadError(`${place}: ${reasonOf(cause)}`, { cause });

/** A misspelt option would otherwise load the data in a way that nobody asked for. */
export function checkOptions(what: string, options: object, known: readonly string[]): void {
  for (const name of Object.keys(options)) checkChoice(`option of ${what}`, name, known);
}

export function checkChoice(what: string, given: string | undefined, choices: readonly string[]): void {
  if (given === undefined || choices.includes(given)) return;
  throw new LoadError(`'${given}' is no ${what}. Choose from: ${choices.join(', ')}.`);
}
