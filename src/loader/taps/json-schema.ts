/** Reads the types of a Singer stream's JSON Schema. */

import type { ColumnType } from '../records/types.js';
import type { Shape } from '../shape.js';

export interface JsonSchema {
  readonly type?: string | readonly string[];
  readonly format?: string;
  readonly multipleOf?: number;
  readonly anyOf?: readonly JsonSchema[];
  readonly items?: JsonSchema;
  readonly properties?: Readonly<Record<string, JsonSchema>>;
}

const FORMATS: Readonly<Record<string, ColumnType>> = { 'date-time': 'timestamp', date: 'date', time: 'time' };

/** Room for the decimals of most currencies and measures, and for twenty digits before the point. */
const DECIMAL_SCALE = 18;

export const fieldsOf = ({ properties = {} }: JsonSchema): [string, Shape][] =>
  Object.entries(properties).map(([name, property]) => [name, shapeOf(property)]);

function shapeOf(schema: JsonSchema): Shape {
  const choices = (schema.anyOf ?? [schema]).flatMap((choice) =>
    [choice.type ?? []].flat().map((type) => ({ ...choice, type })),
  );
  const [only, other] = choices.filter(({ type }) => type !== 'null');
  if (!only || other) return undefined;
  const { format = '', multipleOf } = only;
  if (/singer\.decimal$/.test(format)) return { type: 'decimal', scale: DECIMAL_SCALE };
  switch (only.type) {
    case 'object':
      return { fields: fieldsOf(only) };
    case 'array':
      return { element: only.items && shapeOf(only.items) };
    case 'integer':
      return { type: 'bigint' };
    case 'number':
      // A number may be an id or an amount that a double would round.
      return {
        type: 'decimal',
        scale: multipleOf && multipleOf < 1 ? Math.ceil(-Math.log10(multipleOf)) : DECIMAL_SCALE,
      };
    case 'boolean':
      return { type: 'bool' };
    default:
      return { type: Object.hasOwn(FORMATS, format) ? (FORMATS[format] as ColumnType) : 'text' };
  }
}
