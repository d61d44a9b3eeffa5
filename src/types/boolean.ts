/** The words that convert to BOOLEAN, in any letter case. */

export const TRUE_WORDS: readonly string[] = ['true', 't', 'yes', 'y', 'on', '1'];
export const FALSE_WORDS: readonly string[] = ['false', 'f', 'no', 'n', 'off', '0'];

export function parseBoolean(text: string): boolean | undefined {
  const word = text.trim().toLowerCase();
  if (TRUE_WORDS.includes(word)) return true;
  return FALSE_WORDS.includes(word) ? false : undefined;
}
