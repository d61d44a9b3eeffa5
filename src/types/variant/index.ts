/**
 * VARIANT, ARRAY, OBJECT and MAP values. This is the stored format: a change here needs a migration.
 *
 * A value is stored as canonical JSON text, which DuckDB's JSON functions take apart without changing a byte:
 *
 * - There is no white space. Keys are unique and in code point order.
 * - Strings escape only `"`, `\` and U+0000 to U+001F: as `\b \f \n \r \t`, or else `\u00XX` in upper case.
 * - SQL NULL is DuckDB's NULL, and JSON null is `null`.
 * - An INTEGER is its digits. A DECIMAL has no trailing zeros, and is a JSON number if a double holds it exactly:
 *   it has a fraction, at most 15 digits, and a size of at least 0.000001.
 * - Any other scalar is a string of U+007F, a tag and a payload. Keys are never tagged.
 *
 * | Tag | Value                                      | Payload                                         |
 * |-----|--------------------------------------------|-------------------------------------------------|
 * | `u` | `undefined`: SQL NULL inside an array      |                                                 |
 * | `s` | a string that itself starts with U+007F    | the string, so that data cannot forge a tag     |
 * | `n` | any other DECIMAL, whole ones included     | its digits                                      |
 * | `f` | DOUBLE                                     | its shortest exact text, as DuckDB writes it    |
 * | `b` | BINARY                                     | upper-case hexadecimal                          |
 * | `d` | DATE                                       | days since 1970                                 |
 * | `t` | TIME                                       | nanoseconds since midnight                      |
 * | `N` | TIMESTAMP_NTZ                              | nanoseconds since 1970                          |
 * | `L` | TIMESTAMP_LTZ                              | the same, in UTC                                |
 * | `Z` | TIMESTAMP_TZ                               | the same, a comma, and the offset in minutes    |
 *
 * Structured types are stored alike, each member converted to its declared type. A NULL member of a structured
 * OBJECT or a MAP is `null`, and a MAP's numeric keys are their digits. An XML element is an OBJECT (see `xml.ts`).
 */

export { decodeVariant, encodeVariant } from './encoding.js';
export { formatVariant, jsonText } from './format.js';
export { parseJson } from './parse.js';
export { type Variant, type VariantObject, variantOf, variantTypeName } from './tree.js';
