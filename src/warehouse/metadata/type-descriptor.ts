/** A type as the JSON in the `data_type` column of SHOW COLUMNS. The order of the members is Snowflake's. */

import { type DataType, FLOAT, INTEGER, logicalTypeName, maxTextBytes } from '../../types/data-type.js';

export function typeDescriptor(type: DataType, nullable = true): object {
  const name = logicalTypeName(type);
  switch (type.kind) {
    case 'number':
      return { type: name, precision: type.precision, scale: type.scale, nullable };
    case 'text': {
      const { length, collation } = type;
      return { type: name, length, byteLength: maxTextBytes(length), nullable, fixed: false, collation };
    }
    case 'binary':
      return { type: name, length: type.length, byteLength: type.length, nullable, fixed: true };
    case 'time':
    case 'timestamp_ntz':
    case 'timestamp_ltz':
    case 'timestamp_tz':
      return { type: name, precision: 0, scale: type.scale, nullable };
    case 'array':
      return { type: name, nullable, elementType: type.element && typeDescriptor(type.element) };
    case 'object': {
      const fields = type.fields?.map((field) => ({ fieldName: field.name, fieldType: typeDescriptor(field.type) }));
      return { type: name, nullable, fields };
    }
    case 'map':
      return { type: name, nullable, keyType: typeDescriptor(type.key, false), valueType: typeDescriptor(type.value) };
    case 'vector': {
      const vectorElementType = typeDescriptor(type.element === 'int' ? INTEGER : FLOAT, false);
      return { type: name, nullable, vectorElementType, dimension: type.dimension };
    }
    default:
      return { type: name, nullable };
  }
}
