/** Tells the drivers apart by User-Agent, since the tools on top of them change the name that they log in with. */

import type { Request } from './http.js';

const AGENTS = [
  ['python4', /PythonConnector\/[0-4]\./],
  ['python5', /PythonConnector/],
  ['jdbc', /JDBC\//],
  ['go', /^Go\//],
  ['dotnet', /^\.NET\//],
] as const;

export type Driver = (typeof AGENTS)[number][0] | 'other';

export function driverOf(request: Request): Driver {
  const agent = request.header('user-agent');
  return AGENTS.find(([, pattern]) => pattern.test(agent))?.[0] ?? 'other';
}
