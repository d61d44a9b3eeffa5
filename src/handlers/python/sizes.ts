/** Python sends the size of each string or list, which costs it less than the offsets, as a last child. */

import { columnOf, type RawColumn, view } from '../../engine/raw-column.js';

function accumulated(sizes: Uint8Array | Int32Array): Int32Array {
  const offsets = new Int32Array(sizes.length + 1);
  for (let row = 0, end = 0, length = sizes.length; row < length; row++) {
    end = (end + (sizes[row] as number)) | 0;
    offsets[row + 1] = end;
  }
  return offsets;
}

export function withOffsets(column: RawColumn): RawColumn {
  const { length, validity, data, children = [] } = column;
  const sizes = children.at(-1);
  if (!sizes) return column;
  const offsets = accumulated(sizes.width === 1 ? sizes.data : view(Int32Array, sizes.data));
  return columnOf(length, validity, data, 0, offsets, children.length > 1 ? children.slice(0, -1) : undefined);
}
