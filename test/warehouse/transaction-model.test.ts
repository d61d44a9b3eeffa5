import fc from 'fast-check';
import { expect, test } from 'vitest';
import { lines, open, runAll, seeded } from './support.js';

type Row = { readonly id: number; readonly k: number; readonly v: number };
type Table = 'a' | 'b';

/** Snowflake's rules, with no waiting: READ COMMITTED, table locks for rewrites, and statement-level rollback. */
class Model {
  private nextId = 0;
  readonly committed: Record<Table, Row[]> = { a: [], b: [] };
  private readonly open = new Map<number, Record<Table, Map<number, Row | null>>>();
  private readonly locks = new Map<Table, number>();

  inTransaction(session: number) {
    return this.open.has(session);
  }

  read(session: number, table: Table) {
    const rows = new Map(this.committed[table].map((row): [number, Row | null] => [row.id, row]));
    for (const [id, row] of this.open.get(session)?.[table] ?? []) rows.set(id, row);
    return [...rows.values()].filter((row) => row !== null);
  }

  begin(session: number) {
    if (!this.open.has(session)) this.open.set(session, { a: new Map(), b: new Map() });
  }

  end(session: number, commit: boolean) {
    for (const table of ['a', 'b'] as const) {
      if (commit) this.committed[table] = this.read(session, table);
      if (this.locks.get(table) === session) this.locks.delete(table);
    }
    this.open.delete(session);
  }

  newRow(k: number, v: number) {
    return { id: this.nextId++, k, v };
  }

  /** Returns the error code, if the statement fails. `change` maps the rows, or names the code to fail with. */
  write(session: number, table: Table, locking: boolean, change: (rows: Row[]) => Row[] | string) {
    if (locking && (this.locks.get(table) ?? session) !== session) return '000626';
    const autocommit = !this.open.has(session);
    this.begin(session);
    if (locking) this.locks.set(table, session);
    const before = this.read(session, table);
    const after = change(before);
    if (typeof after !== 'string') {
      const changes = this.open.get(session)[table];
      for (const { id } of before.filter((row) => !after.includes(row))) changes.set(id, null);
      for (const row of after.filter((each) => !before.includes(each))) changes.set(row.id, row);
    }
    if (autocommit) this.end(session, true);
    return typeof after === 'string' ? after : undefined;
  }
}

type Move = (model: Model, session: number, table: Table, k: number, v: number) => [sql: string, failure?: unknown];

const MOVES: Record<string, Move> = {
  begin: (model, s) => ['BEGIN', model.begin(s)],
  commit: (model, s) => ['COMMIT', model.end(s, true)],
  rollback: (model, s) => ['ROLLBACK', model.end(s, false)],
  ddl: (model, s) => ['CREATE OR REPLACE VIEW side AS SELECT 1 AS n', model.end(s, true)],
  insert: (model, s, t, k, v) => [
    `INSERT INTO ${t} VALUES (${k}, ${v})`,
    model.write(s, t, false, (rows) => [...rows, model.newRow(k, v)]),
  ],
  copy: (model, s, t, k) => [
    `INSERT INTO ${t} SELECT k, v FROM a WHERE k = ${k}`,
    model.write(s, t, false, (rows) => [
      ...rows,
      ...model.read(s, 'a').flatMap((row) => (row.k === k ? [model.newRow(k, row.v)] : [])),
    ]),
  ],
  failingInsert: (model, s, t, k) => [
    `INSERT INTO ${t} VALUES (${k}, 1), (${k}, NULL)`,
    model.write(s, t, false, () => '100072'),
  ],
  update: (model, s, t, k, v) => [
    `UPDATE ${t} SET v = v + ${v} WHERE k = ${k}`,
    model.write(s, t, true, (rows) => rows.map((row) => (row.k === k ? { ...row, v: row.v + v } : row))),
  ],
  updateKey: (model, s, t, k) => [
    `UPDATE ${t} SET k = 0 WHERE k = ${k}`,
    model.write(s, t, true, (rows) => rows.map((row) => (row.k === k ? { ...row, k: 0 } : row))),
  ],
  failingUpdate: (model, s, t, k) => [
    `UPDATE ${t} SET v = NULLIF(k, ${k})`,
    model.write(s, t, true, (rows) =>
      rows.some((row) => row.k === k) ? '100072' : rows.map((row) => ({ ...row, v: row.k })),
    ),
  ],
  delete: (model, s, t, k) => [
    `DELETE FROM ${t} WHERE k = ${k}`,
    model.write(s, t, true, (rows) => rows.filter((row) => row.k !== k)),
  ],
  truncate: (model, s, t) => [`TRUNCATE ${t}`, model.write(s, t, true, () => [])],
  overwrite: (model, s, t, k) => [
    `INSERT OVERWRITE INTO ${t} SELECT k, v FROM ${t} WHERE k <> ${k}`,
    model.write(s, t, true, (rows) => rows.flatMap((row) => (row.k === k ? [] : [model.newRow(row.k, row.v)]))),
  ],
  merge: (model, s, t, k, v) => [
    `MERGE INTO ${t} t USING (SELECT ${k} AS k) s ON t.k = s.k WHEN MATCHED AND t.v > 5 THEN DELETE
     WHEN MATCHED THEN UPDATE SET v = ${v} WHEN NOT MATCHED THEN INSERT VALUES (s.k, ${v})`,
    model.write(s, t, true, (rows) =>
      rows.some((row) => row.k === k)
        ? rows.filter((row) => row.k !== k || row.v <= 5).map((row) => (row.k === k ? { ...row, v } : row))
        : [...rows, model.newRow(k, v)],
    ),
  ],
};

const step = fc.record({
  session: fc.nat(2),
  move: fc.constantFrom(...Object.keys(MOVES), 'begin', 'begin', 'insert', 'insert'),
  table: fc.constantFrom<Table>('a', 'b'),
  k: fc.nat(2),
  v: fc.nat(9),
});

const shown = (rows: Row[]) => rows.map(({ k, v }) => `${k}|${v}`).sort();

test('interleaved sessions, and Time Travel over their commits, agree with a model', async () => {
  const instance = await open();
  const property = fc.asyncProperty(fc.array(step, { minLength: 30, maxLength: 40 }), async (steps) => {
    const sessions = [0, 1, 2].map(() => instance.connect({ parameters: { LOCK_TIMEOUT: 0 } }));
    const model = new Model();
    const snapshots: { queryId: string; table: Table; rows: string[] }[] = [];
    try {
      for (const table of ['a', 'b'])
        await sessions[0].execute(`CREATE OR REPLACE TABLE ${table} (k INT, v INT NOT NULL)`);
      for (const { session, move, table, k, v } of steps) {
        const [text, failure] = MOVES[move](model, session, table, k, v);
        const outcome = await sessions[session].execute(text).catch((error) => error);
        expect(outcome.code, text).toBe(failure);
        for (const reader of [session, (session + 1) % 3]) {
          expect((await lines(sessions[reader], `SELECT * FROM ${table}`)).sort(), text).toEqual(
            shown(model.read(reader, table)),
          );
        }
        if (outcome.changes && !model.inTransaction(session)) {
          snapshots.push({ queryId: outcome.queryId, table, rows: shown(model.committed[table]) });
        }
      }
      for (const { queryId, table, rows } of snapshots) {
        expect((await lines(sessions[0], `SELECT * FROM ${table} AT (STATEMENT => '${queryId}')`)).sort()).toEqual(
          rows,
        );
      }
    } finally {
      await Promise.all(sessions.map((session) => session.close()));
    }
  });
  await fc.assert(property, { seed: 4, numRuns: Number(process.env.QUINZEE_MODEL_RUNS ?? 12) });
}, 600_000);

test('eight clients moving money keep the total', async () => {
  const instance = await open();
  const auditor = instance.connect();
  await runAll(
    auditor,
    'CREATE TABLE checking AS SELECT SEQ4() AS id, 100::INT AS balance FROM TABLE(GENERATOR(ROWCOUNT => 5))',
    'CREATE TABLE savings CLONE checking',
    'CREATE TABLE transfers (amount INT)',
  );
  const total = 'SELECT (SELECT SUM(balance) FROM checking) + (SELECT SUM(balance) FROM savings)';
  let moved = 0;
  const client = async (number: number) => {
    const session = instance.connect();
    const random = seeded(number + 1);
    for (let i = 0; i < 10; i++) {
      const [from, to] = random(2) ? ['checking', 'savings'] : ['savings', 'checking'];
      const amount = 1 + random(50);
      try {
        await runAll(
          session,
          'BEGIN',
          `UPDATE ${from} SET balance = balance - ${amount} WHERE id = ${random(5)}`,
          `INSERT INTO transfers VALUES (${amount})`,
          `UPDATE ${to} SET balance = balance + ${amount} WHERE id = ${random(5)}`,
          'COMMIT',
        );
        moved += amount;
      } catch (error) {
        expect(error).toMatchObject({ sqlState: '40P01' });
        await session.execute('ROLLBACK');
      }
      expect(await lines(session, total)).toEqual(['1000']);
    }
  };
  await Promise.all(Array.from({ length: 8 }, (_, number) => client(number)));
  expect(moved).toBeGreaterThan(0);
  expect(await lines(auditor, 'SELECT SUM(amount) FROM transfers')).toEqual([String(moved)]);
  expect(await lines(auditor, total)).toEqual(['1000']);
}, 60_000);
