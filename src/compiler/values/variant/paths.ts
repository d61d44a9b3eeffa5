/** Takes members out of documents. A chain of constant steps parses its document only once. */

import { quote, type Sql, sql } from '../../../engine/sql.js';
import { fail } from '../../../errors/sql-error.js';
import { invalidPath } from '../../../errors/variant.js';
import { VARIANT } from '../../../types/data-type.js';
import type { Variant } from '../../../types/variant/index.js';
import { once } from '../once.js';
import { isConstant, retyped, type Site, type Typed, typed } from '../typed.js';
import { asText, fromElement } from './stored.js';
import { computedOverTrees } from './trees.js';

/** A key or an index. */
export type Step = string | bigint;

const NAME = String.raw`[A-Za-z_$@\x80-\uffff][\w$@\x80-\uffff]*`;
const QUOTED = String.raw`"(?:[^"\\]|\\.|"")*"`;
const BRACKETED = String.raw`\[[ \t]*(\d+|${QUOTED}|${QUOTED.replaceAll('"', "'")})[ \t]*\]`;
const STEP = new RegExp(
  String.raw`(?:(?:^|[.:][ \t]?)(${NAME})|(?:[.:][ \t]?)?(?:(${QUOTED})|${BRACKETED}))[ \t]*`,
  'sy',
);

function stepOf(token: string): Step {
  const [first = ''] = token;
  if (first === '"' || first === "'")
    return token.slice(1, -1).replace(new RegExp(String.raw`[\\${first}](.)`, 'gs'), '$1');
  return /\d/.test(first) ? BigInt(token) : token;
}

/** The steps of a path such as `a."b c"[0]['d']`. */
export function parsePath(path: string, functionName: string): Step[] {
  const steps: Step[] = [];
  for (let at = 0; at < path.length; at = STEP.lastIndex) {
    STEP.lastIndex = at;
    const [, name, quoted, bracketed] = STEP.exec(path) ?? [];
    steps.push(stepOf(name ?? quoted ?? bracketed ?? fail(invalidPath(path, functionName))));
  }
  return steps;
}

/** Other keys come in brackets when a path is written. */
export const PLAIN_KEY = '[A-Za-z_][A-Za-z0-9_]*';

const IS_PLAIN_KEY = new RegExp(`^${PLAIN_KEY}$`);

/** A path, as FLATTEN writes it, with one more step. Any character past ASCII counts as a letter. */
export function childPath(path: string, step: Step | number): string {
  if (typeof step !== 'string') return `${path}[${step}]`;
  if (IS_PLAIN_KEY.test(step.replace(/\P{ASCII}/gu, '_'))) return path ? `${path}.${step}` : step;
  const escaped = step.replace(/['\\]|(?=\p{ASCII})\p{Cc}/gu, (char) => {
    const sequence = char === "'" ? "\\'" : JSON.stringify(char).slice(1, -1);
    return sequence.length === 2 ? sequence : `\\${char.charCodeAt(0).toString(8).padStart(3, '0')}`;
  });
  return `${path}['${escaped}']`;
}

export function memberAt(variant: Variant, step: Step): Variant {
  if (typeof step === 'string') return variant instanceof Map ? variant.get(step) : undefined;
  return Array.isArray(variant) ? variant[Number(step)] : undefined;
}

/** A value as a place in a document. */
interface Extraction {
  readonly document: Typed;
  readonly path: string;
}

const extractions = new WeakMap<Typed, Extraction>();

export const extractionOf = (value: Typed): Extraction => extractions.get(value) ?? { document: value, path: '$' };

/** The stored text at a path, which is `undefined` for an array's hole. */
export const storedAt = (document: Typed, path: string): Sql =>
  path === '$' ? document.sql : asText(sql`json_extract(${document}, ${quote(path)})`);

/** DuckDB's paths cannot spell these steps. */
const isAwkward = (step: Step): boolean =>
  typeof step === 'string' ? step === '' || step === '*' || step.includes('\0') : step >= 2n ** 31n;

const pathStep = (step: Step): string =>
  typeof step === 'string' ? `."${step.replace(/["\\]/g, '\\$&')}"` : `[${step}]`;

/** DuckDB's path to an object's member, if the key is a constant that a path can spell. */
export const keyPath = ({ constant: key }: Typed): Sql | undefined =>
  typeof key === 'string' && !isAwkward(key) ? quote(`$${pathStep(key)}`) : undefined;

/** The VARIANT that the steps lead to. Evaluates the value once. */
export function extract(value: Typed, steps: readonly Step[], site: Site): Typed {
  if (steps.length === 0) return retyped(value, VARIANT);
  if (isConstant(value) || steps.some(isAwkward)) {
    return computedOverTrees(site, [value], VARIANT, (variant: Variant) => steps.reduce(memberAt, variant));
  }
  const { document, path: start } = extractionOf(value);
  const path = start + steps.map(pathStep).join('');
  const member = typed(storedAt(document, path), VARIANT);
  const result = path.endsWith(']') ? once([member], ([element]) => typed(fromElement(element), VARIANT)) : member;
  extractions.set(result, { document, path });
  return result;
}
