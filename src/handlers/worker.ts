/** One child process that runs handlers. Its replies can be awaited, or waited for briefly without the event loop. */

import { type ChildProcess, spawn } from 'node:child_process';
import { mkdirSync, mkdtempSync, readdirSync, rm } from 'node:fs';
import type { Socket } from 'node:net';
import { constants, tmpdir } from 'node:os';
import { join } from 'node:path';
import { openNamelessFile } from '../common/nameless-file.js';
import { Channel } from './channel.js';
import type { Frame } from './frames.js';
import type { Reply, Request, Response } from './messages.js';
import { Gate } from './network/gate.js';
import { confine, type Launch, memoryLimit } from './sandbox.js';
import { SLOTS, Tray } from './tray.js';

/** A reply, or how the process ended without one. */
export type Answer = Frame<Reply> | { readonly death: string };

const KEPT_STDERR = 2000;
/** Each loaded routine stays in memory, so a worker is replaced after this many. */
const MAX_LOADED = 100;

/** What the worker reads may lie under /tmp, and is then mounted in its own. */
function isEmpty(folder: string, { reads }: Launch): boolean {
  try {
    return readdirSync(folder).every((name) => reads.some((path) => `${path}/`.startsWith(`/tmp/${name}/`)));
  } catch {
    // The handler has removed it, or made it unreadable.
    return false;
  }
}

function causeOfDeath(code: number | null, signal: string | null, stderr: string): string {
  if (/out of memory|allocation failed/i.test(stderr)) return `ran out of memory: its limit is ${memoryLimit()} MiB.`;
  // A sandbox reports its child's signal as a status above 128.
  const cause = signal ?? Object.entries(constants.signals).find(([, number]) => number + 128 === code)?.[0];
  return `${cause ? `was ended by ${cause}` : `exited with status ${code}`}. ${stderr}`.trim();
}

export class Worker {
  /** The keys of the routines that it has been asked to load. */
  readonly loaded = new Set<string>();
  readonly exited: Promise<void>;
  readonly gate: Gate | undefined;
  private readonly home = mkdtempSync(join(tmpdir(), 'quinzee-handler-'));
  private readonly tmp = join(this.home, 'tmp');
  private readonly child: ChildProcess;
  private readonly socket: Socket;
  private readonly channel: Channel;
  private readonly waiting: { readonly slot: number; onAnswer(answer: Answer): void }[] = [];
  private readonly freeSlots = Array.from({ length: SLOTS }, (_, i) => SLOTS - i);
  private stderr = '';
  private isKilled = false;
  private death: string | undefined;

  constructor(private readonly launch: Launch) {
    const quarters = { tmp: this.tmp, gate: join(this.home, 'gate') };
    for (const folder of Object.values(quarters)) mkdirSync(folder);
    this.gate = launch.hasGate ? new Gate(join(quarters.gate, 'socket')) : undefined;
    const { command, args, env } = confine(launch, quarters);
    const tray = new Tray(openNamelessFile(this.tmp));
    this.child = spawn(command, args, {
      env,
      cwd: this.tmp,
      detached: true,
      stdio: ['pipe', 'ignore', 'pipe', 'pipe', 'ignore', tray.descriptor],
    });
    this.socket = this.child.stdio[3] as Socket;
    this.channel = new Channel(this.socket, tray, {
      onFrame: (frame) => this.deliver(frame),
      onMalformed: () => {
        this.die('sent a reply that is malformed or larger than 1 GiB.');
        this.kill();
      },
    });
    this.socket.on('error', () => this.kill()).on('end', () => setTimeout(() => this.kill(), 200).unref());
    this.child.stderr?.on('data', (bytes: Buffer) => {
      this.stderr = (this.stderr + bytes).slice(0, KEPT_STDERR);
    });
    this.child.on('error', (error) => this.die(`could not start: ${error.message}`));
    this.child.on('exit', () => this.killGroup());
    this.exited = new Promise((resolve) => {
      this.child.on('close', (code, signal) => {
        this.die(causeOfDeath(code, signal, this.stderr));
        this.channel.close();
        this.gate?.close();
        // A folder that the handler has made unreadable is left behind.
        rm(this.home, { recursive: true, force: true }, () => resolve());
      });
    });
  }

  /** Whether another statement can use it: on Snowflake, each query starts with an empty `/tmp`. */
  get isReusable(): boolean {
    return (
      !this.death &&
      !this.isKilled &&
      !this.waiting.length &&
      this.loaded.size < MAX_LOADED &&
      isEmpty(this.tmp, this.launch)
    );
  }

  get backlog(): number {
    return this.waiting.length;
  }

  send(frame: Frame<Request>, onAnswer: (answer: Answer) => void): void {
    if (this.death) {
      onAnswer({ death: this.death });
      return;
    }
    const slot = this.freeSlots.pop() ?? 0;
    this.waiting.push({ slot, onAnswer });
    this.channel.write(frame, slot);
  }

  /** Answers what the process has asked in the course of a request. */
  respond(frame: Frame<Response>): void {
    if (!this.death) this.channel.write(frame);
  }

  /** Takes in whatever the process has written, without blocking. */
  poll(): void {
    this.channel.poll();
  }

  /** An idle worker does not keep the program alive. */
  setIdle(isIdle: boolean): void {
    for (const handle of [this.child, this.socket, this.child.stdin as Socket, this.child.stderr as Socket])
      handle[isIdle ? 'unref' : 'ref']();
  }

  kill(): void {
    this.isKilled = true;
    this.setIdle(false);
    if (this.child.exitCode === null && this.child.signalCode === null) this.killGroup();
  }

  private killGroup(): void {
    try {
      if (this.child.pid) process.kill(-this.child.pid, 'SIGKILL');
    } catch {
      // Nothing of the group is left.
    }
  }

  private die(how: string): void {
    this.death ??= how;
    for (const { onAnswer } of this.waiting.splice(0)) onAnswer({ death: this.death });
  }

  private deliver(frame: Frame<Reply>): void {
    const { ask } = frame.message;
    const request = ask ? this.waiting[0] : this.waiting.shift();
    if (!request) throw new Error('Unexpected frame');
    if (!ask && request.slot) this.freeSlots.push(request.slot);
    request.onAnswer(frame);
  }
}
