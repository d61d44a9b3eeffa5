/** Errors of stages, file formats, file transfer and COPY. */

import { compilationError, runtimeError, type Span, SqlError } from './sql-error.js';

export const invalidLocation = (text: string, span?: Span): SqlError =>
  compilationError('001011', '42601', `invalid URL prefix found in: '${text}'`, span);

export const pathLeavesStage = (path: string): SqlError =>
  runtimeError('093691', `The path '${path}' is not valid in a stage: no part of it may be '.' or '..'.`, '42601');

export const cloudOptionOnInternalStage = (): SqlError =>
  compilationError(
    '002211',
    '42601',
    'Cannot set URL, credentials, or encryption key of an internal or temporary stage.',
  );

export const transferOnExternalStage = (): SqlError =>
  runtimeError(
    '091003',
    'Failure using stage area. Cause: [GET and PUT commands are not supported with external stage]',
  );

export const localFileMissing = (path: string): SqlError =>
  runtimeError('253006', `File doesn't exist: ['${path}']`, 'n/a');

export const localFileFailure = (path: string, reason: string): SqlError =>
  runtimeError('253006', `Cannot use the local path '${path}': ${reason}`, 'n/a');

export const nothingToGet = (): SqlError =>
  runtimeError('253006', 'While getting file(s) there was an error: the file does not exist.', 'n/a');

export const remoteFileMissing = (location: string): SqlError =>
  runtimeError(
    '100112',
    `Remote file '${location}' was not found. There are several potential causes. The file might not exist. ` +
      'The required credentials may be missing or invalid. If you are running a copy command, please make sure ' +
      'files are not deleted when they are being loaded or files are not being loaded into two different tables ' +
      'concurrently with auto purge option.',
  );

export const directoryNotEnabled = (stage: string): SqlError =>
  runtimeError('093554', `Directory not enabled for the stage ${stage}`, '42601');

export const optionOfOtherFormat = (option: string, type: string): SqlError =>
  compilationError('002135', '42601', `Option ${option} is not valid for file format type ${type}.`);

export const invalidCopy = (detail: string, span?: Span): SqlError => compilationError('002098', '0A000', detail, span);

export const oneColumnOnly = (type: string): SqlError =>
  compilationError(
    '002019',
    '0A000',
    `${type} file format can produce one and only one column of type variant, object, or array. ` +
      'Load data into separate columns using the MATCH_BY_COLUMN_NAME copy option or copy with transformation.',
  );

export const filesAtDestination = (location: string): SqlError =>
  runtimeError(
    '001030',
    `Files already existing at the unload destination: ${location}. Use overwrite option to force unloading.`,
  );

export const singleFileTooLarge = (limit: number): SqlError =>
  runtimeError('100141', `Max file size (${limit}) exceeded for unload single file mode.`);

export const cannotUnloadEmptyText = (): SqlError =>
  runtimeError(
    '100111',
    'Cannot unload empty string without file format option field_optionally_enclosed_by being specified.',
  );

export const cannotUnloadUnescaped = (): SqlError =>
  runtimeError(
    '100110',
    'Cannot unload a value that holds a delimiter without an escape character or enclosed fields.',
  );

export const unsupportedUnloadType = (type: string, format: string): SqlError =>
  runtimeError(
    '100171',
    `Error encountered when unloading to ${format}: ${type} is not supported for unloading to ${format}.`,
  );

export const invalidTemplate = (detail: string): SqlError =>
  compilationError('001045', '22023', `Invalid template: ${detail}`);

export const notACopyJob = (id: string): SqlError =>
  compilationError(
    '002018',
    '22023',
    `Invalid argument [We couldn't find a copy for this table with the job id ${id}] for table function.`,
  );

/** The faults of a file's contents. `located` adds where they were found. */

export const damagedArchive = (reason: string): SqlError =>
  runtimeError('100076', `Invalid data encountered during decompression, cause: '${reason}'`);

export const invalidCharacters = (field: string, encoding: string): SqlError =>
  encoding === 'UTF8'
    ? runtimeError('100144', `Invalid UTF8 detected in string '${field}'`)
    : runtimeError('100069', `Invalid ${encoding} detected in string '${field}'`);

export const columnCountMismatch = (found: number, expected: number): SqlError =>
  runtimeError(
    '100080',
    `Number of columns in file (${found}) does not match that of the corresponding table (${expected}), ` +
      'use file format option error_on_column_count_mismatch=false to ignore this error',
  );

export const endOfRecord = (column: string): SqlError =>
  runtimeError('100068', `End of record reached while expected to parse column '${column}'`);

export const surplusField = (field: string, record: string): SqlError =>
  runtimeError('100016', `Field delimiter '${field}' found while expecting record delimiter '${record}'`);

export const textAfterEnclosure = (found: string, delimiter: string): SqlError =>
  runtimeError('100065', `Found character '${found}' instead of field delimiter '${delimiter}'`);

export const unclosedField = (enclosure: string): SqlError =>
  runtimeError('100067', `matching enclosing character '${enclosure}' not found before end of file`);

export const recordSpansLines = (): SqlError =>
  runtimeError('100069', 'A record spans more than one line, which MULTI_LINE = FALSE does not allow');

export const recordTooLarge = (limit: number): SqlError =>
  runtimeError('100069', `Max LOB size (${limit}) exceeded by one record`);

export const invalidHeader = (reason: string): SqlError => runtimeError('100332', `Error with CSV header: ${reason}`);

export const notParquet = (): SqlError =>
  runtimeError('100152', 'Error parsing the parquet file: the file is damaged, or it is not a parquet file');

/** Where in a file a fault lies. Lines, characters and rows count from 1. */
export interface FilePosition {
  readonly file: string;
  readonly line?: number | undefined;
  readonly character?: number | undefined;
  readonly row?: number | undefined;
  /** As `"T"["C":1]`. */
  readonly column?: string | undefined;
  readonly hint?: string | undefined;
}

const ADVICE =
  "If you would like to continue loading when an error is encountered, use other values such as 'SKIP_FILE' or " +
  "'CONTINUE' for the ON_ERROR option. For more information on loading options, please run 'info loading_data' in a SQL client.";

export function located({ code, sqlState, message }: SqlError, position: FilePosition, advise = false): SqlError {
  const { file, line, character, row, column, hint } = position;
  const lines = [
    message,
    [`File '${file}'`, line && `line ${line}`, character && `character ${character}`].filter(Boolean).join(', '),
    row && `Row ${row}${column ? `, column ${column}` : ''}`,
    hint,
    advise && ADVICE,
  ];
  return new SqlError({ code, sqlState, message: lines.filter(Boolean).join('\n  ') });
}

export const wrongKindOfFile = (what: string): SqlError => runtimeError('100069', `The file is ${what}`);

export const carriageReturnsOnly = (): SqlError =>
  runtimeError('100069', "The lines of the file end in a carriage return alone; use RECORD_DELIMITER = '\\r'");

export const headerWidthMismatch = (header: number, found: number): SqlError =>
  invalidHeader(`header defined (${header}) columns while data contains (${found}) columns`);

export const notAnObject = (): SqlError =>
  runtimeError(
    '100069',
    'MATCH_BY_COLUMN_NAME needs each document to be an object; an array of them needs STRIP_OUTER_ARRAY = TRUE',
  );

export const textTooLongForColumn = (length: number, text: string): SqlError =>
  runtimeError('100074', `User character length limit (${length}) exceeded by string '${text}'`, '54000');

export const tableChangedDuringLoad = (table: string): SqlError =>
  runtimeError('000625', `Table '${table}' was altered or replaced while its files were being read.`, '57014');

export const missingOption = (name: string, span: Span): SqlError =>
  compilationError('002029', '42601', `Missing option(s): ${name}`, span);

export const notAScript = (file: string): SqlError =>
  runtimeError(
    '001501',
    `File '${file}' cannot be executed: it must be uncompressed UTF-8 text of at most 10 MB.`,
    '42601',
  );

export const failedInFile = (
  { code, sqlState, message }: SqlError,
  file: string,
  line: number,
  column: number,
): SqlError =>
  runtimeError(
    code,
    `Uncaught exception of type 'STATEMENT_ERROR' in file ${file} on line ${line} at position ${column}:\n${message}`,
    sqlState,
  );

export const notInStage = (path: string, url: string): SqlError =>
  runtimeError('093692', `Absolute file path '${path}' does not belong to the stage at '${url}'`);
