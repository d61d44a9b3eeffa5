/** LIKE for the names of objects, ignoring case as SHOW does. */

const ANY_RUN = Symbol('%');
const ANY_ONE = Symbol('_');

type Token = string | typeof ANY_RUN | typeof ANY_ONE;

/** Matches without backtracking further than the latest `%`, so that no pattern is slow. */
function matches(pattern: readonly Token[], text: readonly string[]): boolean {
  let step = 0;
  let position = 0;
  let retry: { readonly step: number; position: number } | undefined;
  while (position < text.length) {
    const token = pattern[step];
    if (token === ANY_RUN) {
      retry = { step: ++step, position };
    } else if (token === ANY_ONE || token === text[position]) {
      step++;
      position++;
    } else if (retry) {
      step = retry.step;
      position = ++retry.position;
    } else {
      return false;
    }
  }
  return pattern.slice(step).every((token) => token === ANY_RUN);
}

function tokenOf(written: string): Token {
  if (written === '%') return ANY_RUN;
  return written === '_' ? ANY_ONE : written.replace(/^\\(?=.)/su, '');
}

/** A test for whatever has a name. A backslash makes the next character literal. */
export function matchesLike(pattern: string | undefined): (item: { readonly name: string }) => boolean {
  if (pattern === undefined) return () => true;
  const tokens = (pattern.toUpperCase().match(/\\.|./gsu) ?? []).map(tokenOf);
  return ({ name }) => matches(tokens, [...name.toUpperCase()]);
}
