/** The columns of CREATE TABLE … USING TEMPLATE, whose query gives an array of objects such as INFER_SCHEMA's rows. */

import { eachRow } from '../../connection/rows.js';
import { invalidTemplate } from '../../errors/files.js';
import type { Query } from '../../sql/ast/query.js';
import type { ColumnDefinition } from '../../sql/ast/table.js';
import { parseTypeName } from '../../sql/parse.js';
import { isSemiStructured } from '../../types/data-type.js';
import { decodeVariant } from '../../types/variant/index.js';
import type { Run } from '../run.js';

export async function templateColumns(query: Query, run: Run): Promise<ColumnDefinition[]> {
  const { span } = query;
  const { columns, rows } = await run.select(query);
  const [[stored] = []] = eachRow(rows);
  const isDocument = rows.count === 1 && columns.length === 1 && columns.every(({ type }) => isSemiStructured(type));
  const template = isDocument ? decodeVariant(stored as string | null) : undefined;
  if (!Array.isArray(template) || template.length === 0)
    throw invalidTemplate('template must be a non-null JSON array');
  return template.map((entry) => {
    const [name, type, nullable] = ['COLUMN_NAME', 'TYPE', 'NULLABLE'].map(
      (key) => entry instanceof Map && entry.get(key),
    );
    if (typeof name !== 'string' || typeof type !== 'string' || typeof nullable !== 'boolean') {
      throw invalidTemplate('each column needs a COLUMN_NAME, a TYPE and NULLABLE');
    }
    return { name: { name, span }, type: parseTypeName(type), notNull: !nullable, span };
  });
}
