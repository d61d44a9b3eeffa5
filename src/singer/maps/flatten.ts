/** Flattening: the members of objects become properties, and other objects and arrays become JSON text. */

import { hasType, type Schema, withProperties } from '../catalog.js';
import { jsonOf, type Members } from '../datum.js';
import { TapError } from '../errors.js';
import type { Settings } from '../settings.js';
import type { Output } from './output.js';

interface Leaf {
  readonly path: readonly string[];
  readonly schema: Schema;
}

function leavesOf({ properties = {} }: Schema, path: readonly string[], levels: number): Leaf[] {
  return Object.entries(properties).flatMap(([name, schema]) => {
    if (hasType(schema, 'object') && schema.properties && levels > 0)
      return leavesOf(schema, [...path, name], levels - 1);
    const isDocument = hasType(schema, 'object') || hasType(schema, 'array');
    return {
      path: [...path, name],
      schema: isDocument ? { type: hasType(schema, 'null') ? ['string', 'null'] : 'string' } : schema,
    };
  });
}

/** While the name is too long, its parts shrink to their initials, from the left. */
function nameOf(
  path: readonly string[],
  { flattening_separator: mark = '__', flattening_max_key_length: most = 255 }: Settings,
): string {
  const parts = [...path];
  for (const [i, part] of path.entries()) {
    if (parts.join(mark).length < most) break;
    const initials = part.replace(/(?:^|_)(.)/g, (_, letter: string) => letter.toUpperCase()).replace(/[a-z]/g, '');
    parts[i] = (initials.length > 1 ? initials : part.slice(0, 3)).toLowerCase();
  }
  return parts.join(mark);
}

export function flattened(output: Output, settings: Settings): Output {
  const { flattening_enabled: isEnabled, flattening_max_depth: levels } = settings;
  if (!isEnabled || levels === 0) return output;
  if (levels === undefined) throw new TapError('flattening_enabled needs flattening_max_depth.');
  const collision = (name: string): TapError =>
    new TapError(`Flattening gives two properties of ${output.stream} the name ${name}.`);
  const leaves = new Map<string, Leaf>();
  for (const leaf of leavesOf(output.schema, [], levels)) {
    const name = nameOf(leaf.path, settings);
    if (leaves.has(name)) throw collision(name);
    leaves.set(name, leaf);
  }
  // As in Meltano's SDK, members that the schema does not declare are flattened and sent too.
  const flatten = (members: Members, parents: readonly string[] = [], flat: Members = new Map()): Members => {
    for (const [key, datum] of members) {
      const path = [...parents, key];
      const name = nameOf(path, settings);
      if (datum instanceof Map && parents.length < levels && !leaves.has(name)) flatten(datum, path, flat);
      else if (flat.has(name)) throw collision(name);
      else flat.set(name, datum instanceof Map || Array.isArray(datum) ? jsonOf(datum) : datum);
    }
    return flat;
  };
  return {
    ...output,
    schema: withProperties(
      output.schema,
      Array.from(leaves, ([name, { schema }]) => [name, schema]),
    ),
    transform(record) {
      const mapped = output.transform ? output.transform(record) : record;
      return mapped && flatten(mapped);
    },
  };
}
