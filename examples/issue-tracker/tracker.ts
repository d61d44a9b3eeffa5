// A stand-in for an issue tracker: a paged API on a free port of this machine, which turns away its second request.
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';

interface Issue {
  readonly key: string;
  readonly fields: { updated: string; [name: string]: unknown };
}

export async function startTracker(count: number) {
  let minutes = 0;
  let requests = 0;
  const now = (): string => new Date(Date.UTC(2025, 0, 1, 0, minutes++)).toISOString();
  const issues: Issue[] = Array.from({ length: count }, (_, i) => ({
    key: `APP-${i + 1}`,
    fields: { summary: `Issue ${i + 1}`, status: { name: 'Open' }, labels: ['bug', `team-${i % 3}`], updated: now() },
  }));
  const server = createServer((request, response) => {
    if (++requests === 2) return response.writeHead(429, { 'retry-after': '1' }).end();
    const query = new URLSearchParams(request.url?.split('?')[1]);
    const changed = issues.filter(({ fields }) => fields.updated >= (query.get('updatedSince') ?? ''));
    const start = Number(query.get('startAt'));
    const page = changed.slice(start, start + Number(query.get('maxResults')));
    return response.end(JSON.stringify({ total: changed.length, issues: page }));
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  return {
    address: `127.0.0.1:${(server.address() as AddressInfo).port}`,
    edit: (number: number, fields: object) =>
      Object.assign(issues[number - 1]?.fields ?? {}, fields, { updated: now() }),
    close: () => server.close(),
  };
}
