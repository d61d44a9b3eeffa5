/** INFORMATION_SCHEMA's views of stages, file formats and loads. */

import { type FileFormat, type Stage, textProperty } from '../../catalog/objects.js';
import { FORMAT_OPTIONS, formatType } from '../../files/format.js';
import { hasDirectory } from '../../files/locations.js';
import { LOAD_HISTORY, recentLoads } from '../files/load-reports.js';
import { commentOf } from './facts.js';
import { type Layout, whole, yesNo } from './layout.js';
import { place, TIMES } from './object-views.js';
import { type SystemView, systemView } from './view.js';

const STAGE: Layout<Stage> = {
  ...place('STAGE'),
  STAGE_URL: (stage) => textProperty(stage, 'URL'),
  STAGE_REGION: null,
  STAGE_TYPE: ({ properties }) => (properties.URL ? 'External Named' : 'Internal Named'),
  COMMENT: commentOf,
  ...TIMES,
  DIRECTORY_ENABLED: (stage) => yesNo(hasDirectory(stage)),
};

const optionOf = ({ properties }: FileFormat, name: string) =>
  properties[name] ?? FORMAT_OPTIONS[formatType(properties)][name]?.fallback;

const options = (names: string): Layout<FileFormat> =>
  Object.fromEntries(
    names.split(/\s+/).map((name) => [
      name,
      (format: FileFormat) => {
        const value = optionOf(format, name);
        return Array.isArray(value) ? JSON.stringify(value) : value?.toString().replace(/^$/, 'NONE');
      },
    ]),
  );

const FILE_FORMAT: Layout<FileFormat> = {
  ...place('FILE_FORMAT'),
  FILE_FORMAT_TYPE: ({ properties }) => formatType(properties),
  ...options('RECORD_DELIMITER FIELD_DELIMITER'),
  SKIP_HEADER: whole((format) => optionOf(format, 'SKIP_HEADER') as number | undefined),
  ...options(`DATE_FORMAT TIME_FORMAT TIMESTAMP_FORMAT BINARY_FORMAT ESCAPE ESCAPE_UNENCLOSED_FIELD TRIM_SPACE
    FIELD_OPTIONALLY_ENCLOSED_BY NULL_IF COMPRESSION ERROR_ON_COLUMN_COUNT_MISMATCH`),
  ...TIMES,
  COMMENT: commentOf,
};

export const FILE_VIEWS: Readonly<Record<string, SystemView>> = {
  STAGES: systemView('The stages defined in this database', ({ list }) => list('stage'), STAGE),
  FILE_FORMATS: systemView('The file formats defined in this database', ({ list }) => list('fileFormat'), FILE_FORMAT),
  LOAD_HISTORY: systemView(
    'The files that COPY has loaded in the last 14 days',
    ({ list, env }) => list('table').flatMap((table) => recentLoads(table, env).filter(({ load }) => !load.pipe)),
    LOAD_HISTORY,
  ),
};
