/** PUT and GET. A driver is told what to move; only a session of the program itself reads and writes local files. */

import { bindLocation, writtenOptions } from '../../compiler/files/written.js';
import type { Transfer } from '../../connection/connection.js';
import { invalidLocation, transferOnExternalStage } from '../../errors/files.js';
import { fail, unsupported } from '../../errors/sql-error.js';
import { type Location, listFiles } from '../../files/locations.js';
import { count, flag, oneOf, optionValues, text } from '../../files/options.js';
import type { TransferFiles } from '../../sql/ast/files.js';
import type { Outcome } from '../run.js';
import type { StatementRun } from '../statement-run.js';
import { report } from './listing.js';
import { download, GET_RESULT, PUT_RESULT, upload } from './local-files.js';

const PARALLEL = count(4);

const PUT_OPTIONS = {
  PARALLEL,
  AUTO_COMPRESS: flag(true),
  OVERWRITE: flag(),
  SOURCE_COMPRESSION: oneOf('AUTO_DETECT', 'GZIP', 'BZ2', 'BROTLI', 'ZSTD', 'DEFLATE', 'RAW_DEFLATE', 'NONE'),
};

function plan({ kind, local: url, options, span }: TransferFiles, location: Location, run: StatementRun): Transfer {
  const local = /^file:\/\/(.+)$/is.exec(url)?.[1] ?? fail(invalidLocation(url, span));
  const given = writtenOptions(options, run.env);
  const ends = { local, stage: location.holder?.id ?? 0, path: location.path };
  if (kind === 'getFiles') {
    const chosen = optionValues({ PARALLEL, PATTERN: text() }, given);
    const paths = listFiles(location, chosen).map(({ path }) => path);
    return { ...ends, direction: 'download', parallel: chosen.PARALLEL, paths };
  }
  const chosen = optionValues(PUT_OPTIONS, given);
  return {
    ...ends,
    direction: 'upload',
    parallel: chosen.PARALLEL,
    overwrite: chosen.OVERWRITE,
    autoCompress: chosen.AUTO_COMPRESS,
    sourceCompression: chosen.SOURCE_COMPRESSION,
  };
}

export async function transferFiles(statement: TransferFiles, run: StatementRun): Promise<Outcome> {
  const isPut = statement.kind === 'putFiles';
  const location = bindLocation(statement.location, isPut ? 'WRITE' : 'READ', run.env);
  if (location.url) throw transferOnExternalStage();
  const transfer = plan(statement, location, run);
  const empty = isPut ? report('put', PUT_RESULT, [], run) : report('get', GET_RESULT, [], run);
  if (run.describeOnly) return empty;
  if (run.request.movesFiles) return { ...empty, transfer };
  if (!run.request.localFiles) throw unsupported(`${isPut ? 'PUT' : 'GET'} without a client that moves the files`);
  return transfer.direction === 'upload'
    ? report('put', PUT_RESULT, await upload(transfer, run.env.files, run.signal), run)
    : report('get', GET_RESULT, await download(transfer, run.env.files), run);
}
