/** A backend that answers when a test tells it to, on a clock that the test moves. */

import type { TestContext } from "node:test";
import type { Backend, MapPart, Message, Parts, Request, Scene } from "../src/link/messages.ts";
import { Store } from "../src/store.ts";

export const SCENE: Scene = {
  count: 4,
  labels: ["Oslo", "Rome", "Bern", "Riga"],
  colors: null,
  shapes: null,
  sizes: null,
  pictures: null,
  locked: null,
};

export function mapOf(rows: number[][], epoch = 0): MapPart {
  const dimensions = rows[0].length;
  return {
    coordinates: Float32Array.from(rows.flat()),
    dimensions,
    view: [1, 0, 0, 0, 1, 0, 0, 0, 1].slice(0, 3 * dimensions),
    epoch,
    pinned: new Int32Array(),
    omitted: new Int32Array(),
  };
}

class FakeBackend implements Backend {
  readonly requests: Request[] = [];
  receive: (message: Message) => void = () => {};
  private serial = 0;

  send(request: Request): void {
    this.requests.push(request);
  }

  listen(receive: (message: Message) => void): void {
    this.receive = receive;
    receive({ type: "scene", scene: SCENE });
  }

  answer({ client, id }: Request, parts: Partial<Parts> = {}, next: number | null = null): void {
    const frame = { serial: ++this.serial, parts, layers: {} };
    this.receive({ type: "frame", frame, client, id, spent: 1, next });
  }

  get last(): Request {
    return this.requests[this.requests.length - 1];
  }
}

/** A store with one view, whose first request has been answered. */
export function connect(t: TestContext) {
  let now = 1000;
  t.mock.timers.enable({ apis: ["setTimeout"] });
  t.mock.method(performance, "now", () => now);
  const wait = (milliseconds: number) => {
    for (let i = 0; i < milliseconds; i++) {
      now++;
      t.mock.timers.tick(1);
    }
  };
  const backend = new FakeBackend();
  const store = new Store(backend);
  const leave = store.loop.join();
  backend.answer(backend.last);
  wait(50);
  return { backend, store, wait, leave };
}
