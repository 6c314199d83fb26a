import assert from "node:assert/strict";
import { test } from "node:test";
import { connect } from "./fakes.ts";

test("the first request is for everything, and none is made at rest", (t) => {
  const { backend, store, wait } = connect(t);
  wait(5000);
  assert.deepEqual(
    backend.requests.map((request) => request.full),
    [true],
  );
  assert.equal(store.traffic, "rest");
});

test("a frame is asked for on waking, and again when the backend says", (t) => {
  const { backend, wait } = connect(t);
  backend.receive({ type: "wake" });
  backend.answer(backend.last, {}, 300);
  wait(290);
  assert.equal(backend.requests.length, 2);
  wait(20);
  assert.equal(backend.requests.length, 3);
});

test("no frame is asked for while no view shows it", (t) => {
  const { backend, store, leave } = connect(t);
  leave();
  backend.receive({ type: "wake" });
  assert.equal(backend.requests.length, 1);
  store.loop.join();
  assert.equal(backend.requests.length, 2);
});

test("a slow backend gets the newest move of each drag, in order, and no backlog", (t) => {
  const { backend, store, wait } = connect(t);
  for (let x = 0; x < 30; x++) {
    store.drag(0, [x, 0]);
    wait(16);
  }
  store.drop();
  store.drag(1, [0, 1]);
  store.drag(1, [0, 2]);
  assert.ok(backend.requests.length <= 3);
  backend.answer(backend.last);
  wait(50);
  assert.deepEqual(backend.last.inputs, [
    { type: "hold", point: 0, position: [29, 0] },
    { type: "drop" },
    { type: "hold", point: 1, position: [0, 2] },
  ]);
});

test("on a slow machine no empty request gets in ahead of the pointer's next move", (t) => {
  const { backend, store, wait } = connect(t);
  for (let x = 0; x < 10; x++) {
    store.drag(0, [x, 0]);
    wait(60);
    backend.answer(backend.last, {}, 0);
    wait(20);
  }
  assert.deepEqual(
    backend.requests.slice(1).map(({ inputs }) => inputs.length),
    Array(10).fill(1),
  );
  wait(60);
  assert.deepEqual(backend.last.inputs, [], "the map goes on once the pointer has stopped");
});

test("after a lost answer everything is asked for again", (t) => {
  const { backend, store, wait } = connect(t);
  store.hover(1);
  wait(1600);
  assert.equal(store.traffic, "stalled");
  wait(3100);
  backend.answer(backend.last);
  wait(50);
  assert.equal(backend.last.full, true);
});

test("another tab's frame is shown, and answers none of our requests", (t) => {
  const { backend, store } = connect(t);
  store.hover(1);
  backend.answer({ ...backend.last, client: "other" }, { selected: Int32Array.of(3) });
  assert.deepEqual([...store.selected], [3]);
  assert.equal(store.traffic, "busy");
});

test("once the backend has gone, nothing is sent and a drag is refused", (t) => {
  const { backend, store, wait } = connect(t);
  store.drag(0, [1, 1]);
  backend.receive({ type: "gone" });
  store.select([1]);
  wait(10_000);
  assert.equal(backend.requests.length, 2);
  assert.equal(store.hold, null);
  assert.match(store.refusal ?? "", /run the cell again/);
});
