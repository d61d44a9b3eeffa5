// Run it with: npx tsx examples/issue-tracker/main.ts
import { ManualClock, Warehouse } from 'quinzee';
import { loadIssues } from './pipeline.js';
import { startTracker } from './tracker.js';

const tracker = await startTracker(120);
const url = `http://${tracker.address}`;
const clock = new ManualClock('2027-03-01T00:00:00Z');
const warehouse = await Warehouse.open({ clock });
const session = warehouse.session();
const run = (statement: string) => session.sql(statement).collect();

await run(`CREATE NETWORK RULE tracker MODE = EGRESS TYPE = HOST_PORT VALUE_LIST = ('${tracker.address}')`);
await run('CREATE EXTERNAL ACCESS INTEGRATION tracker ALLOWED_NETWORK_RULES = (tracker) ENABLED = TRUE');
console.log(await session.call(loadIssues, url));

// The second call takes the two changed issues alone, and adds a column for their new field.
tracker.edit(7, { status: { name: 'Done' }, storyPoints: 3 });
tracker.edit(42, { labels: ['urgent'], storyPoints: 8 });
console.log(await session.call(loadIssues, url));

// From here on a task does the calling.
tracker.edit(7, { storyPoints: 5 });
await run(`CREATE TASK hourly SCHEDULE = '60 minutes' AS CALL load_issues('${url}')`);
await run('ALTER TASK hourly RESUME');
await clock.advance({ minutes: 61 });

await session
  .sql(`SELECT i.key, fields__status__name AS status, fields__story_points AS points, COUNT(*) AS labels
        FROM tracker.issues i JOIN tracker.issues__fields__labels l ON l._dlt_parent_id = i._dlt_id
        WHERE points IS NOT NULL GROUP BY ALL ORDER BY points`)
  .show();

await warehouse.close();
tracker.close();
