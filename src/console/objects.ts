/** The object browser: databases, schemas and their contents, with each object's columns, definition and grants. */

import { formatName, quoteString } from '../sql/identifiers.js';
import type { Client, Listed } from './client.js';
import { type Child, choose, h, loadInto, note, show, table } from './dom.js';
import type { View, Workspace } from './workspace.js';

interface Kind {
  readonly keyword: string;
  /** What follows SHOW. */
  readonly plural: string;
  readonly hasColumns?: boolean;
}

const KINDS: readonly Kind[] = [
  { keyword: 'TABLE', plural: 'TABLES', hasColumns: true },
  { keyword: 'VIEW', plural: 'VIEWS', hasColumns: true },
  { keyword: 'FUNCTION', plural: 'USER FUNCTIONS' },
  { keyword: 'PROCEDURE', plural: 'USER PROCEDURES' },
  ...['SEQUENCE', 'STAGE', 'STREAM', 'TASK', 'PIPE'].map((keyword) => ({ keyword, plural: `${keyword}S` })),
];

const rowsAs = (rows: readonly Listed[], headings: Readonly<Record<string, string>>): Child =>
  table(
    Object.values(headings),
    rows.map((row) => Object.keys(headings).map((key) => row[key])),
  );

/** A role may see an object but not all about it, so each part fails by itself. */
function section(title: string, load: () => Promise<Child>): Child {
  const content = h('div');
  loadInto(content, () => load().catch((error: Error) => note(error.message)));
  return [h('h3', {}, title), content];
}

function describe({ keyword, hasColumns }: Kind, name: string, browser: Client): Child {
  const columns = async () =>
    rowsAs(await browser.list(`DESCRIBE ${keyword} ${name}`), {
      name: 'Name',
      type: 'Type',
      'null?': 'Nullable',
      default: 'Default',
      comment: 'Comment',
    });
  const definition = async () => {
    const [row] = await browser.list(`SELECT GET_DDL(${quoteString(keyword)}, ${quoteString(name)}) AS ddl`);
    return h('pre', { tabindex: 0 }, row?.ddl);
  };
  const grants = async () =>
    rowsAs(await browser.list(`SHOW GRANTS ON ${keyword} ${name}`), {
      privilege: 'Privilege',
      grantee_name: 'Granted to',
      granted_by: 'Granted by',
    });
  return [
    h('h2', {}, name, ' ', h('span', { class: 'note' }, keyword.toLowerCase())),
    hasColumns && section('Columns', columns),
    keyword !== 'STAGE' && section('Definition', definition),
    section('Grants', grants),
  ];
}

/** The argument types, from SHOW's `F(NUMBER, DEFAULT VARCHAR) RETURN …`. */
const signatureOf = ({ name, arguments: written }: Listed): string =>
  (written ?? '')
    .slice(name?.length)
    .replace(/ RETURN .*$/s, '')
    .replace(/DEFAULT |[[\]]/g, '');

function folder(label: string, load: () => Promise<Child>, open: boolean): HTMLElement {
  const content = h('div');
  const element: HTMLDetailsElement = h(
    'details',
    { open, ontoggle: () => element.open && loadInto(content, load) },
    h('summary', {}, label),
    content,
  );
  return element;
}

export function objects(workspace: Workspace): View {
  const { browser } = workspace;
  const tree = h('nav', { class: 'side tree', 'aria-label': 'Objects' });
  const detail = h('section', { class: 'detail' }, note('Choose an object.'));
  const names = async (statement: string): Promise<string[]> =>
    (await browser.list(statement)).map(({ name }) => name ?? '');

  async function contents(schema: readonly string[]): Promise<Child> {
    const groups = KINDS.map(async (kind) => {
      const listed = await browser.list(`SHOW ${kind.plural} IN SCHEMA ${formatName(schema)}`);
      return listed.map((row) => {
        const name = formatName([...schema, row.name ?? '']) + signatureOf(row);
        const onclick = ({ currentTarget }: Event) => [
          choose(currentTarget, tree),
          show(detail, describe(kind, name, browser)),
        ];
        return h(
          'button',
          { class: 'entry', onclick },
          row.name,
          ' ',
          h('span', { class: 'note' }, kind.keyword.toLowerCase()),
        );
      });
    });
    const buttons = (await Promise.all(groups)).flat();
    return buttons.length ? buttons : note('Empty');
  }

  const schemas = async (database: string): Promise<Child> =>
    (await names(`SHOW SCHEMAS IN DATABASE ${formatName([database])}`))
      .filter((schema) => schema !== 'INFORMATION_SCHEMA')
      .map((schema) =>
        folder(
          schema,
          () => contents([database, schema]),
          database === workspace.database && schema === workspace.schema,
        ),
      );

  return {
    element: h('main', { class: 'split' }, tree, detail),
    open: () =>
      loadInto(tree, async () =>
        (await names('SHOW DATABASES')).map((database) =>
          folder(database, () => schemas(database), database === workspace.database),
        ),
      ),
  };
}
