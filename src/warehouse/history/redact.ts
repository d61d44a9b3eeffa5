/** Removes secrets from a statement's text. It works on the text, since SQL also hides in strings and bodies. */

const MASK = "'☺☺☺☺☺'";

const SECRET_PROPERTIES = [
  '(?:ADMIN_)?PASSWORD',
  'SECRET_STRING',
  'OAUTH_(?:REFRESH_TOKEN|CLIENT_SECRET)',
  'AWS_(?:KEY_ID|SECRET_KEY|TOKEN)',
  'AZURE_SAS_TOKEN',
  '(?:MASTER|PRIVATE)_KEY',
].join('|');

const STRING = String.raw`'(?:[^'\\]|\\.|'')*'?`;

/** The first two are a string inside a string, whose quotes are doubled or escaped. */
const VALUE = String.raw`''(?!')(?:[^']|'''')+''|\\'.*?\\'(?=['\s,);])|${STRING}|"[^"]*"|\$\$.*?\$\$|[\w$]+`;

/** White space and comments. */
const GAP = String.raw`(?:\s|/\*(?:[^*]|\*(?!/))*\*/|(?:--|//)[^\n]*\n)*`;

const SECRET = new RegExp(String.raw`\b((?:${SECRET_PROPERTIES})${GAP}=${GAP})(?:${VALUE})`, 'gis');
const CIPHER_CALL = /\b(?:TRY_)?(?:EN|DE)CRYPT(?:_RAW)?\s*\(/i;

export const redact = (text: string): string =>
  CIPHER_CALL.test(text) ? text.replace(new RegExp(STRING, 'gs'), MASK) : text.replace(SECRET, `$1${MASK}`);
