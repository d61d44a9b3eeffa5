/** Drives the console in Chromium. CHROMIUM names the browser, and SCREENSHOTS a folder for pictures of each view. */

import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { chromium } from 'playwright-core';
import { afterAll, expect, test } from 'vitest';
import { runScript } from '../../src/cli/script.js';
import { ROOT } from '../support/cli.js';
import { PASSWORD, serve, USER } from '../support/server.js';

const MARKUP = '<img src=x onerror=alert(1)>';

const { instance, port, close } = await serve();
const address = `http://127.0.0.1:${port}/`;
await runScript(instance.connect(), {
  name: 'set-up',
  text: `${readFileSync(join(ROOT, 'examples/archive/setup.sql'), 'utf8')}
    ALTER USER ${USER} SET DEFAULT_NAMESPACE = depot.public;
    GRANT ROLE clerk TO USER ${USER};
    INSERT INTO parcels SELECT SEQ4(), '2020-01-01'::DATE + SEQ4() * SEQ4() FROM TABLE(GENERATOR(ROWCOUNT => 40));
    CREATE FUNCTION twice(n FLOAT) RETURNS FLOAT LANGUAGE JAVASCRIPT AS 'return 2 * N';
    CREATE PROCEDURE nightly() RETURNS VARCHAR LANGUAGE SQL AS $$
BEGIN
  CALL shelve(30);
  SYSTEM$LOG_INFO('shelving is done');
  INSERT INTO parcels VALUES (41, 'soon');
  RETURN 'done';
END $$;
    ALTER ACCOUNT SET LOG_LEVEL = INFO;
    CREATE TASK land SCHEDULE = '60 MINUTES' AS SELECT 1;
    CREATE TASK tidy AFTER land AS SELECT 2;
    CREATE TASK report AFTER land AS SELECT 1 / 0;
    CREATE TASK notify FINALIZE = land AS SELECT 3;
    SELECT SYSTEM$TASK_DEPENDENTS_ENABLE('land');
    EXECUTE TASK land`,
});

const browser = await chromium.launch({ executablePath: process.env.CHROMIUM ?? '/usr/bin/chromium' });
const page = await browser.newPage({ viewport: { width: 1200, height: 720 } });
const faults = [];
page.on('pageerror', (error) => faults.push(error.message));
page.on('dialog', (dialog) => faults.push(dialog.message()));
page.on(
  'request',
  (request) => /^(blob|data):/.test(request.url()) || request.url().startsWith(address) || faults.push(request.url()),
);
afterAll(async () => {
  await browser.close();
  await close();
  expect(faults).toEqual([]);
});

const textOf = (selector) => expect.poll(async () => (await page.locator(selector).allInnerTexts()).join('\n'));

async function photograph(name) {
  if (!process.env.SCREENSHOTS) return;
  for (const [colorScheme, width] of [
    ['dark', 390],
    ['light', 390],
    ['dark', 1200],
    ['light', 1200],
  ] as const) {
    await page.emulateMedia({ colorScheme });
    await page.setViewportSize({ width, height: 720 });
    await page.screenshot({ path: join(process.env.SCREENSHOTS, `${name}-${colorScheme}-${width}.png`) });
  }
}

async function follow(name) {
  await page.getByRole('link', { name, exact: true }).first().focus();
  await page.keyboard.press('Enter');
}

async function type(text) {
  await follow('Worksheet');
  await page.getByRole('textbox', { name: 'SQL' }).focus();
  await page.keyboard.press('Control+a');
  await page.keyboard.insertText(text);
}

async function run(text) {
  await type(text);
  await page.keyboard.press('Control+Enter');
}

test('signs in by keyboard, after refusing a wrong password', async () => {
  await page.goto(address);
  await page.getByLabel('User').pressSequentially(USER);
  await page.keyboard.press('Tab');
  await page.keyboard.type('guess\n');
  await textOf('[role=alert]').toMatch(/Incorrect username or password/);
  await photograph('sign-in');
  await page.keyboard.press('Control+a');
  await page.keyboard.type(`${PASSWORD}\n`);
  await textOf('.worksheet').toContain('DEPOT.PUBLIC');
});

test('runs a query, charts it, and profiles it', async () => {
  await run(
    'SELECT YEAR(delivered) AS year, COUNT(*) AS parcels, SUM(twice(id)) AS weight\nFROM parcels\nGROUP BY year ORDER BY year',
  );
  await textOf('[role=status]').toMatch(/^5 rows/);
  await textOf('[aria-rowindex="2"]').toBe('1\n2020\n20\n380');
  await photograph('worksheet');
  await page.getByRole('button', { name: 'Chart' }).press('Enter');
  expect(await page.locator('.chart .bar').count()).toBe(5);
  await photograph('chart');
  await follow('Details');
  await textOf('.detail').toMatch(/Aggregate.*TableScan DEPOT\.PUBLIC\.PARCELS\s+40.*in handlers/s);
  await photograph('profile');
});

test('completes names from the catalog', async () => {
  await type('SELECT * FROM ');
  await page.keyboard.type('old_p');
  await textOf('[role=listbox]').toContain('OLD_PARCELS');
  await page.keyboard.press('Escape');
});

test('underlines an error in place', async () => {
  await run('SELECT 1;\nSELECT id,\n  nope FROM parcels');
  await textOf('.output').toContain("invalid identifier 'NOPE'");
  await textOf('.cm-lintRange-error').toBe('nope');
});

test('scrolls to the last of a million rows', async () => {
  await run('SELECT SEQ4() * 7 AS n FROM TABLE(GENERATOR(ROWCOUNT => 1000000)) ORDER BY n');
  await textOf('[role=status]').toMatch(/^1,000,000 rows/);
  await page.getByRole('table', { name: 'Result' }).press('End');
  await textOf('[aria-rowindex="1000001"]').toBe('1000000\n6999993');
  expect(await page.getByRole('row').count()).toBeLessThan(40);
});

test('cancels a statement', async () => {
  await run('CALL SYSTEM$WAIT(600)');
  await expect.poll(() => instance.services.queries.running().some(({ text }) => text.includes('WAIT'))).toBe(true);
  await page.getByRole('button', { name: 'Cancel' }).press('Enter');
  await textOf('.output').toMatch(/cancel/i);
});

test('shows a call as a tree, with its log and failing line', async () => {
  await run('CALL nightly()');
  await textOf('.output').toContain("Date 'soon' is not recognized");
  await follow('Details');
  await textOf('.detail mark').toContain("INSERT INTO parcels VALUES (41, 'soon');");
  await textOf('.detail .log').toBe('INFO: shelving is done');
  await page.locator('.detail summary', { hasText: 'CALL shelve(30)' }).press('Enter');
  await textOf('.detail summary').toMatch(/DELETE FROM parcels.*\s+ACCOUNTADMIN · [\d.]+ m?s · 40 rows · transaction/);
  await photograph('call-tree');
});

test('keeps names and values as text, in the page and in CSV', async () => {
  await instance.connect().execute(`CREATE TABLE "${MARKUP}" AS SELECT '${MARKUP}' AS "=1+1", '@cmd' AS b`);
  await run(`SELECT * FROM "${MARKUP}"`);
  await textOf('.grid').toContain(MARKUP);
  const [download] = await Promise.all([
    page.waitForEvent('download'),
    page.getByRole('button', { name: 'Download CSV' }).press('Enter'),
  ]);
  expect(readFileSync(await download.path(), 'utf8')).toBe(`\uFEFF'=1+1,B\r\n${MARKUP},'@cmd\r\n`);
});

test('browses objects', async () => {
  await follow('Objects');
  await page.getByRole('button', { name: 'SHELVE procedure' }).press('Enter');
  await textOf('.detail:visible').toMatch(/RAISE negative.*USAGE\s+CLERK/s);
  await page.getByRole('button', { name: `${MARKUP} table` }).press('Enter');
  await textOf('.detail:visible').toMatch(/Columns.*=1\+1\s+VARCHAR.*OWNERSHIP/s);
  await photograph('objects');
});

test('draws the task graph with its runs', async () => {
  await follow('Tasks');
  await expect.poll(() => page.locator('.graph g').count()).toBe(4);
  expect(await page.locator('.graph path').count()).toBe(4);
  await textOf('main:visible table').toMatch(/REPORT\s+failed.*Division by zero/);
  await photograph('tasks');
});

test('names the grant that a denied role lacks, and the grant works', async () => {
  await page.getByLabel('Secondary').press('Space');
  await page.getByLabel('Role').selectOption('CLERK');
  const switches = () =>
    instance.services.queries.all().filter(({ text, endedAt }) => endedAt && text === 'USE ROLE "CLERK"');
  await expect.poll(() => switches().length).toBe(2);
  await run('SELECT * FROM old_parcels');
  await textOf('.output').toContain('does not exist or not authorized');
  await textOf('.output .advice pre').toBe('GRANT SELECT ON TABLE DEPOT.PUBLIC.OLD_PARCELS TO ROLE CLERK;');
  await photograph('denied');
  await instance.connect().execute(await page.locator('.output .advice pre').innerText());
  await run('SELECT * FROM old_parcels');
  await textOf('[role=status]').toMatch(/^40 rows/);
});

test("another site's page cannot log in, or frame the console", async () => {
  const site = createServer((_, response) =>
    response.setHeader('Content-Type', 'text/html').end(`<iframe src="${address}"></iframe>`),
  );
  await new Promise((resolve) => site.listen(0, '127.0.0.1', resolve));
  const other = await browser.newPage();
  await other.goto(`http://127.0.0.1:${site.address().port}/`);
  const before = instance.services.sessions.size;
  const body = JSON.stringify({ data: { LOGIN_NAME: USER, PASSWORD } });
  await other.evaluate(
    ([url, body]) => fetch(url, { method: 'POST', mode: 'no-cors', body }).then(() => {}),
    [`${address}session/v1/login-request`, body],
  );
  expect(instance.services.sessions.size).toBe(before);
  expect(await other.frameLocator('iframe').getByRole('button', { name: 'Sign in' }).count()).toBe(0);
  site.close();
});
