/** Cuts a script into statements without parsing them, keeping unquoted Scripting blocks whole. */

import { wordSet } from './identifiers.js';
import { Lexer, type Token } from './lexer.js';

export interface ScriptStatement {
  /** From its first token to its last, without the semicolon. */
  readonly text: string;
  readonly start: number;
  readonly line: number;
  readonly column: number;
}

/** What a Scripting statement can follow. */
const BEFORE_STEP = wordSet('; BEGIN DECLARE THEN ELSE DO LOOP REPEAT');
const HAS_BLOCK_BODY = wordSet('PROCEDURE FUNCTION TASK');
const UNCOUNTED_ENDS = wordSet('IF FOR WHILE LOOP REPEAT');
const BEFORE_NAME = wordSet('. : AS');
const AFTER_TRANSACTION_BEGIN = wordSet('; TRANSACTION WORK NAME ->>');

/** Whether a BEGIN that these two tokens follow starts a transaction rather than a block. */
export const beginsTransaction = (next: Token, afterNext: Token): boolean =>
  next.kind === 'end' || (AFTER_TRANSACTION_BEGIN.has(next.key) && afterNext.key !== ':=');

/** Follows the blocks of one statement, to tell the semicolons inside them from the one that ends it. */
class Blocks {
  private readonly open: ('DECLARE' | 'BEGIN' | 'CASE')[] = [];
  /** Whether a block may follow AS. The first word that settles it counts. */
  private takesBody: boolean | undefined;

  constructor(private readonly lexer: Lexer) {}

  get inside(): boolean {
    return this.open.length > 0;
  }

  read(word: Token, previous: Token | undefined): void {
    const { open } = this;
    const after = previous?.key;
    if (HAS_BLOCK_BODY.has(word.key) || word.key === 'SELECT') this.takesBody ??= word.key !== 'SELECT';
    const startsStep =
      after === undefined ||
      (this.inside ? BEFORE_STEP.has(after) || this.isNestedBody(after) : this.takesBody === true && after === 'AS');
    if (word.key === 'DECLARE' && startsStep) open.push('DECLARE');
    else if (word.key === 'BEGIN' && startsStep) this.begin(word, after);
    else if (word.key === 'ASYNC' && this.inside) this.job(word);
    else if (!this.inside || BEFORE_NAME.has(after ?? '')) return;
    else if (word.key === 'CASE' && after !== 'END') open.push('CASE');
    else if (word.key === 'END' && this.closes(word, startsStep)) open.pop();
  }

  /** A procedure may be declared among a block's variables. */
  private isNestedBody(after: string): boolean {
    return after === 'AS' && this.open.at(-1) === 'DECLARE';
  }

  private begin(word: Token, after: string | undefined): void {
    const next = this.lexer.scan(word.end);
    if (this.open.at(-1) === 'DECLARE' && after !== 'AS') this.open.pop();
    else if (beginsTransaction(next, this.lexer.scan(next.end))) return;
    this.open.push('BEGIN');
  }

  private job(word: Token): void {
    const first = this.lexer.scan(this.lexer.scan(word.end).end);
    if (first.key === 'BEGIN' || first.key === 'DECLARE') this.read(first, undefined);
  }

  private closes(end: Token, startsStep: boolean): boolean {
    const next = this.lexer.scan(end.end).key;
    if (startsStep) return !UNCOUNTED_ENDS.has(next);
    return this.open.at(-1) === 'CASE' && next !== 'REPEAT';
  }
}

function scanScript(text: string): { statements: ScriptStatement[]; complete: boolean } {
  const lexer = new Lexer(text);
  const statements: ScriptStatement[] = [];
  let blocks = new Blocks(lexer);
  let first: Token | undefined;
  let last: Token | undefined;
  for (let token = lexer.scan(0); ; token = lexer.scan(token.end)) {
    if (token.kind !== 'end' && (token.key !== ';' || blocks.inside)) {
      if (token.kind === 'word') blocks.read(token, last);
      first ??= token;
      last = token;
      continue;
    }
    if (first && last) {
      statements.push({
        text: text.slice(first.start, last.end),
        start: first.start,
        line: first.line,
        column: first.column,
      });
    }
    if (token.kind === 'end') return { statements, complete: !first };
    blocks = new Blocks(lexer);
    first = last = undefined;
  }
}

/** Empty statements, and the comments between statements, are left out. */
export const splitScript = (text: string): ScriptStatement[] => scanScript(text).statements;

/** Whether every statement in the text has been ended by its semicolon, so that a shell need not read on. */
export const isComplete = (text: string): boolean => scanScript(text).complete;
