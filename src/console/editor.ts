/** The SQL editor, with completion from the catalog and errors underlined in place. */

import { autocompletion, closeBrackets } from '@codemirror/autocomplete';
import { defaultKeymap, history, historyKeymap } from '@codemirror/commands';
import { SQLDialect, type SQLNamespace, StandardSQL, sql } from '@codemirror/lang-sql';
import { bracketMatching, HighlightStyle, syntaxHighlighting } from '@codemirror/language';
import { setDiagnostics } from '@codemirror/lint';
import { Compartment } from '@codemirror/state';
import { drawSelection, EditorView, keymap, lineNumbers, placeholder } from '@codemirror/view';
import { tags } from '@lezer/highlight';
import { RESERVED } from '../sql/identifiers.js';
import { splitScript } from '../sql/split.js';

const MORE_KEYWORDS = `asc begin call case cast clone commit cross database declare desc describe end exception execute false
  flatten full function if inner join language lateral left let limit merge offset outer over partition pivot procedure raise
  recursive replace return returns right role rollback schema show stage stream task transaction true use using view when while`;

const DIALECT = SQLDialect.define({
  ...StandardSQL.spec,
  keywords: `${[...RESERVED].join(' ').toLowerCase()} ${MORE_KEYWORDS.replace(/\s+/g, ' ')}`,
  types:
    'array binary boolean date float int number object string time timestamp timestamp_ltz timestamp_ntz timestamp_tz varchar variant',
  backslashEscapes: true,
  slashComments: true,
  caseInsensitiveIdentifiers: true,
});

const COLOURS = HighlightStyle.define([
  { tag: tags.keyword, color: 'var(--keyword)' },
  { tag: tags.typeName, color: 'var(--type)' },
  { tag: tags.string, color: 'var(--string)' },
  { tag: [tags.number, tags.bool, tags.null], color: 'var(--number)' },
  { tag: tags.comment, color: 'var(--muted)', fontStyle: 'italic' },
]);

/** A statement, and where it starts in the document. */
export interface Placed {
  readonly text: string;
  readonly start: number;
}

export class Editor {
  private readonly view: EditorView;
  private readonly language = new Compartment();

  /** `run` is told whether to run everything, or only what the cursor is on. */
  constructor(run: (everything: boolean) => void) {
    const runs = (key: string, everything: boolean) => ({ key, run: () => run(everything) ?? true });
    this.view = new EditorView({
      extensions: [
        keymap.of([runs('Mod-Enter', false), runs('Mod-Shift-Enter', true), ...defaultKeymap, ...historyKeymap]),
        this.language.of(sql({ dialect: DIALECT })),
        [lineNumbers(), history(), drawSelection(), bracketMatching(), closeBrackets(), autocompletion()],
        syntaxHighlighting(COLOURS),
        placeholder('Write SQL here. Ctrl+Enter runs the statement at the cursor.'),
        EditorView.contentAttributes.of({ 'aria-label': 'SQL' }),
      ],
    });
  }

  get element(): HTMLElement {
    return this.view.dom;
  }

  focus(): void {
    this.view.focus();
  }

  complete(schema: SQLNamespace, defaultSchema: string): void {
    this.view.dispatch({
      effects: this.language.reconfigure(sql({ dialect: DIALECT, schema, defaultSchema, upperCaseKeywords: true })),
    });
  }

  /** All of them, or else those selected, or else the one that the cursor is in or has just left. */
  statements(everything: boolean): Placed[] {
    const { doc, selection } = this.view.state;
    const { from, to, empty } = selection.main;
    if (!everything && !empty)
      return splitScript(doc.sliceString(from, to)).map(({ text, start }) => ({ text, start: from + start }));
    const all = splitScript(doc.toString());
    return everything ? all : all.filter(({ start }, i) => i === 0 || start <= from).slice(-1);
  }

  clearError(): void {
    this.view.dispatch(setDiagnostics(this.view.state, []));
  }

  /** Underlines the word at a place in the statement, or with no such place its first word. */
  markError({ text, start }: Placed, message: string, line = 0, column = 0): void {
    const lines = text.split('\n');
    const isInside = column < (lines[line - 1]?.length ?? -1) + 1;
    const offset = isInside ? lines.slice(0, line - 1).join('\n').length + (line > 1 ? 1 : 0) + column : 0;
    const length = /^("[^"]*"|[\w$.]+|.?)/.exec(text.slice(offset))?.[0].length ?? 0;
    // The user may have edited the text while it ran.
    if (this.view.state.doc.sliceString(start, start + text.length) !== text) return;
    const from = start + offset;
    this.view.dispatch(setDiagnostics(this.view.state, [{ from, to: from + length, severity: 'error', message }]));
  }
}
