/** The ids of the statements run in one frame, for LAST_QUERY_ID. */

import { SLACK } from './query-log.js';

/** How many are remembered, at least, from each end. */
const KEPT = 5000;

export class QueryIds {
  private readonly first: string[] = [];
  private latest: string[] = [];

  /** Counting back past this frame's statements goes on into the caller's. */
  constructor(private readonly caller?: QueryIds) {}

  add(id: string): void {
    if (this.first.length < KEPT) this.first.push(id);
    if (this.latest.push(id) > SLACK * KEPT) this.latest = this.latest.slice(-KEPT);
  }

  at(position: number): string | null {
    if (position >= 0) return this.first[position - 1] ?? null;
    if (-position <= this.latest.length) return this.latest.at(position) ?? null;
    return this.first.length < KEPT ? (this.caller?.at(position + this.latest.length) ?? null) : null;
  }
}
