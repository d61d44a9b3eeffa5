/** Dates, times and timestamps in memory: the calendar, time zones, and conversion to and from text. */

export {
  civilFromDays,
  daysFromCivil,
  floorDiv,
  floorMod,
  NANOS_PER_DAY,
  NANOS_PER_MINUTE,
  NANOS_PER_SECOND,
} from './calendar.js';
export { parseTemporal, tryParseTemporal } from './input.js';
export { formatTemporal } from './output.js';
export { findZone, zoneNamed } from './zone.js';
