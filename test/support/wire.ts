/** The barest client of the wire protocol, and a server in a process of its own. */

import { once } from 'node:events';
import { onTestFinished } from 'vitest';
import { start } from './cli.js';

export const QUERY = '/queries/v1/query-request';

export function wireClient(port: number, token = '') {
  const call = async (path, init = {}) => {
    const headers = { Authorization: `Snowflake Token="${token}"`, ...init.headers };
    return (await fetch(`http://127.0.0.1:${port}${path}`, { ...init, headers })).json();
  };
  const post = (path, body = {}) => call(path, { method: 'POST', body: JSON.stringify(body) });
  const query = (sqlText, fields = {}) => post(QUERY, { sqlText, ...fields });
  /** Each row of the first chunk, as its cells joined by bars. A failure is thrown. */
  const rows = async (sqlText) => {
    let reply = await query(sqlText);
    while (reply.code === '333333') reply = await call(reply.data.getResultUrl);
    if (!reply.success) throw new Error(`${reply.code}: ${reply.message}`);
    return reply.data.rowset.map((row) => row.join('|'));
  };
  return { token, call, post, query, rows };
}

/** `launch` starts the command line with the arguments that it is given. */
export async function serveApart(args: string[], { env = {}, launch = start } = {}) {
  const child = launch(['serve', '--port', '0', '--password', 'apart', ...args], { env });
  const closed = once(child, 'close');
  onTestFinished(async () => {
    child.kill('SIGKILL');
    await closed;
  });
  child.stderr.pipe(process.stderr);
  const [banner] = await Promise.race([once(child.stdout, 'data'), closed]);
  const port = Number(/:(\d+) /.exec(String(banner))[1]);
  const login = { data: { LOGIN_NAME: 'admin', PASSWORD: 'apart' } };
  const connect = async () =>
    wireClient(port, (await wireClient(port).post('/session/v1/login-request', login)).data.token);
  return { child, closed, port, connect };
}
