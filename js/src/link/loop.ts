/**
 * Asks for frames as fast as they come, and for none at rest.
 * Mirrors mdswidget/widget/loop.py.
 */

import type { Backend, Frame, Input, Message, Reply, Scene, Status } from "./messages.ts";

export interface Receiver {
  setScene(scene: Scene): void;
  setFrame(frame: Frame): void;
  setStatus(status: Status): void;
  setTraffic(traffic: Traffic): void;
}

export type Traffic = "rest" | "busy" | "stalled" | "gone";

type Timer = ReturnType<typeof setTimeout>;

interface Queued {
  input: Input;
  answered?: () => void;
}

/** Times are in milliseconds. */
const SHORTEST_GAP = 14;
const MOST_IN_FLIGHT = 8;
const PATIENCE = 1500;
/** A moving pointer reports again within the first of these times; at worst, the second. */
const [NEXT_MOVE, LONGEST_MOVE] = [22, 400];
/** Of a run of these inputs only the newest matters. */
const REPLACEABLE = new Set(["hold", "hover", "pair", "probe", "brush", "search"]);

const isReplaceable = ({ input, answered }: Queued) => REPLACEABLE.has(input.type) && !answered;

export class FrameLoop {
  private readonly client = Math.random().toString(36).slice(2);
  private queue: Queued[] = [];
  private inFlight: { id: number; sent: number; queue: Queued[] }[] = [];
  private requests = 0;
  private views = 0;
  private full = true;
  private gone = false;
  private sending = false;
  /** When a frame is next wanted, though no input waits. */
  private due: number | null = null;
  private lastSent = 0;
  private lastMove = -Infinity;
  private moveGap = 0;
  private roundTrip = 0;
  private workTime = 0;
  private travelTimes: number[] = [];
  private timer?: Timer;
  private stallTimer?: Timer;

  private readonly backend: Backend;
  private readonly receiver: Receiver;

  constructor(backend: Backend, receiver: Receiver) {
    this.backend = backend;
    this.receiver = receiver;
  }

  start(): void {
    this.backend.listen((message) => this.receive(message));
  }

  /** Frames are asked for only while some view shows them. Returns the way to leave. */
  join(): () => void {
    this.views++;
    this.due = 0;
    this.pump();
    return () => this.views--;
  }

  /** `answered` runs once a frame that reflects the input has been taken in. */
  send(input: Input, answered?: () => void): void {
    if (this.gone) return;
    if (input.type === "hold") {
      const now = performance.now();
      [this.moveGap, this.lastMove] = [now - this.lastMove, now];
    }
    const entry = { input, answered };
    if (isReplaceable(entry)) {
      const lastKept = this.queue.findLastIndex((other) => !isReplaceable(other));
      this.queue = this.queue.filter(
        (other, i) => i <= lastKept || other.input.type !== input.type,
      );
    }
    this.queue.push(entry);
    this.pump();
  }

  private receive(message: Message): void {
    const { receiver } = this;
    switch (message.type) {
      case "scene":
        receiver.setScene(message.scene);
        break;
      case "settled":
        receiver.setFrame(message.frame);
        break;
      case "status":
        this.watchForStall(10 * PATIENCE);
        receiver.setStatus(message.status);
        break;
      case "wake":
        this.due = 0;
        break;
      case "frame":
        receiver.setFrame(message.frame);
        // Another tab's frames are shown too, but it is for that tab to ask for more.
        if (message.client === this.client) this.acknowledge(message);
        break;
      case "gone":
        this.gone = true;
        clearTimeout(this.stallTimer);
        receiver.setTraffic("gone");
    }
    this.pump();
  }

  private acknowledge({ id, spent, next }: Reply): void {
    const now = performance.now();
    // A lost answer took its parts with it.
    this.full ||= this.inFlight[0]?.id < id;
    while (this.inFlight.length && this.inFlight[0].id <= id) {
      const [{ sent, queue }] = this.inFlight.splice(0, 1);
      this.roundTrip = now - sent;
      this.travelTimes = [...this.travelTimes.slice(-10), now - sent - spent];
      for (const entry of queue) entry.answered?.();
    }
    // One slow frame, as when the kernel compiles, must not slow those after it.
    this.workTime = Math.min(spent, 2 * this.workTime + SHORTEST_GAP, 100);
    this.due = this.full ? 0 : next === null ? null : now + next;
    this.receiver.setTraffic("busy");
    this.watchForStall();
  }

  /** Enough requests to cover the journey to the kernel; more would only queue up there. */
  private get window(): number {
    if (!this.travelTimes.length) return 1;
    const journeys = Math.min(...this.travelTimes) / Math.max(this.workTime, SHORTEST_GAP);
    return Math.min(MOST_IN_FLIGHT, 1 + Math.floor(Math.max(0, journeys)));
  }

  private pump(): void {
    clearTimeout(this.timer);
    if (this.gone) return;
    const due = this.queue.length ? 0 : this.views ? this.due : null;
    if (due === null && !this.inFlight.length) this.receiver.setTraffic("rest");
    else if (!this.inFlight.length) this.receiver.setTraffic("busy");
    // Jupyter's server leaves Nagle's algorithm on, so a short answer can lie there for 40 ms,
    // until the browser acknowledges the message before it. The next request does that at once.
    const room = this.window + (this.queue.length && this.travelTimes.length ? 1 : 0);
    if (due === null || this.inFlight.length >= room) return;
    const earliest = this.lastSent + Math.max(this.workTime, SHORTEST_GAP);
    // An empty request just before the pointer's next report would make that wait a whole turn.
    // On a slow machine both the reports and the turns take longer.
    const nextMove = Math.max(
      NEXT_MOVE,
      Math.min(1.5 * this.moveGap, 2 * this.roundTrip, LONGEST_MOVE),
    );
    const patient = this.queue.length ? 0 : this.lastMove + nextMove;
    const wait = Math.max(due, earliest, patient) - performance.now();
    // A page's backend answers at once. Asking again from within its answer would bar all painting.
    if (wait > 1 || this.sending) this.timer = setTimeout(() => this.pump(), wait);
    else this.request();
  }

  private request(): void {
    const { client, full, queue } = this;
    const id = ++this.requests;
    this.lastSent = performance.now();
    this.inFlight.push({ id, sent: this.lastSent, queue });
    this.queue = [];
    this.full = false;
    if (this.inFlight.length === 1) this.watchForStall();
    this.sending = true;
    try {
      this.backend.send({ client, id, full, inputs: queue.map((entry) => entry.input) });
      this.pump();
    } finally {
      this.sending = false;
    }
  }

  /** An answer can be lost, as to an interrupt, so the request is repeated, ever more rarely. */
  private watchForStall(patience = PATIENCE): void {
    clearTimeout(this.stallTimer);
    if (!this.inFlight.length) return;
    this.stallTimer = setTimeout(() => {
      this.receiver.setTraffic("stalled");
      if (!this.views) return;
      if (patience > PATIENCE) this.request();
      this.watchForStall(2 * patience);
    }, patience);
  }
}
