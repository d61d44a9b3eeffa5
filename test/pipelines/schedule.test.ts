import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseSchedule } from '../../src/warehouse/pipelines/schedule.js';

function runsOf(text, start, count) {
  const schedule = parseSchedule(text);
  let time = Date.parse(start);
  return Array.from({ length: count }, () => {
    time = schedule(time, Date.parse(start));
    return new Date(time).toISOString().slice(0, 16);
  });
}

test.each([
  ['0 1 * * * America/Los_Angeles', '2027-11-07', ['2027-11-07T08:00', '2027-11-07T09:00', '2027-11-08T09:00']],
  ['0 2 * * * America/Los_Angeles', '2027-03-13', ['2027-03-13T10:00', '2027-03-15T09:00']],
  ['0 12 1 7 * Europe/Berlin', '2027-01-01', ['2027-07-01T10:00', '2028-07-01T10:00']],
  ['0 0 L * * UTC', '2028-02-01', ['2028-02-29T00:00', '2028-03-31T00:00']],
  ['0 0 * * 5L UTC', '2027-01-01', ['2027-01-29T00:00', '2027-02-26T00:00']],
  ['0 0 * * L UTC', '2027-01-01', ['2027-01-02T00:00', '2027-01-09T00:00']],
  ['0 0 1 4/3 * UTC', '2027-01-01', ['2027-04-01T00:00', '2027-07-01T00:00', '2027-10-01T00:00', '2028-04-01T00:00']],
  ['0 0 6 * mon utc', '2027-01-01', ['2027-01-04T00:00', '2027-01-06T00:00', '2027-01-11T00:00']],
])('USING CRON %s', (cron, start, expected) => {
  expect(runsOf(`USING CRON ${cron}`, start, expected.length)).toEqual(expected);
});

test('an interval counts from the moment of resuming', () => {
  expect(runsOf('90 m', '2027-01-01T00:07Z', 2)).toEqual(['2027-01-01T01:37', '2027-01-01T03:07']);
});

test('a date that never comes is no error', () => {
  expect(parseSchedule('USING CRON 0 0 30 2 * UTC')(0, 0)).toBeUndefined();
});

test.each(['', '9 SECONDS', '193 HOURS', '1 DAY', '1.5 HOURS', 'USING CRON 0 0 * * 1#2 UTC', 'USING CRON @daily UTC'])(
  "'%s' is refused",
  (text) => expect(() => parseSchedule(text)).toThrow('Invalid schedule'),
);

test('a cron schedule fires exactly when the clocks of its zone show the time', () => {
  const changes = [
    ['America/Los_Angeles', '2027-03-14T10:00Z'],
    ['America/Los_Angeles', '2027-11-07T09:00Z'],
    ['Australia/Lord_Howe', '2027-04-03T15:00Z'],
    ['America/Santiago', '2027-09-05T04:00Z'],
  ];
  const STEP = 15 * 60_000;
  const property = fc.property(
    fc.constantFrom(...changes),
    fc.nat(3),
    fc.nat(3),
    ([timeZone, change], hour, quarter) => {
      const format = new Intl.DateTimeFormat('en-GB', { timeZone, hour: 'numeric', minute: 'numeric' });
      const steps = Array.from({ length: 300 }, (_, i) => Date.parse(change) + (i - 150) * STEP);
      const shows = (time) => format.format(time).split(':').map(Number).join() === [hour, quarter * 15].join();
      const schedule = parseSchedule(`USING CRON ${quarter * 15} ${hour} * * * ${timeZone}`);
      const fired = [];
      for (let time = schedule(steps[0] - 1, 0); time <= steps.at(-1); time = schedule(time, 0)) fired.push(time);
      expect(fired).toEqual(steps.filter(shows));
    },
  );
  fc.assert(property, { seed: 6, numRuns: 100 });
});
