/** Dates, times and timestamps in memory: the calendar, time zones, and conversion to and from text. */

export {
  floorDiv,
  NANOS_PER_DAY,
  NANOS_PER_MINUTE,
} from './calendar.js';
export { parseTemporal, tryParseTemporal } from './input.js';
export { formatTemporal } from './output.js';
export { zoneNamed } from './zone.js';
