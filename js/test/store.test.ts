import assert from "node:assert/strict";
import { test } from "node:test";
import type { Layer, ShepardPart } from "../src/link/messages.ts";
import { spin } from "../src/plots/configuration/turning.ts";
import { brushedPairs, litPairs } from "../src/plots/pairs.ts";
import { connect, mapOf } from "./fakes.ts";

const dots = {
  first: Int32Array.of(0, 0, 0, 1, 1, 2),
  second: Int32Array.of(1, 2, 3, 2, 3, 3),
  x: Float32Array.of(1, 2, 3, 4, 5, 6),
  y: Float32Array.of(1, 2, 3, 4, 5, 9),
};
const shepard = { dots, x: [0, 7], y: [0, 10] } as ShepardPart;

test("a late frame does not overwrite a newer selection", (t) => {
  const { backend, store, wait } = connect(t);
  store.select([0]);
  const first = backend.last;
  store.select([1]);
  backend.answer(first, { selected: Int32Array.of(0) });
  assert.deepEqual([...store.selected], [1]);
  wait(50);
  backend.answer(backend.last, { selected: Int32Array.of(1, 2) });
  assert.deepEqual([...store.selected], [1, 2], "the answer has the last word");
});

test("a frame older than the last is ignored", (t) => {
  const { backend, store } = connect(t);
  const parts = { selected: Int32Array.of(2) };
  backend.receive({ type: "settled", frame: { serial: 0, parts, layers: {} } });
  assert.equal(store.selected.length, 0);
});

test("a dropped point stays until its frame comes, and a newer hold outlasts that", (t) => {
  const { backend, store, wait } = connect(t);
  store.drag(0, [1, 1]);
  store.drop();
  wait(50);
  assert.equal(store.hold?.point, 0);
  const dropping = backend.last;
  store.drag(2, [5, 5]);
  backend.answer(dropping);
  assert.equal(store.hold?.point, 2);
});

test("a turn is shown at once, and not twice when its frame comes", (t) => {
  const { backend, store } = connect(t);
  const map = mapOf([[1, 0]]);
  store.setFrame({ serial: 1.5, parts: { map }, layers: {} });
  store.turn(spin(Math.PI / 2));
  assert.deepEqual(store.view.map(Math.round), [0, 1, 0, -1, 0, 0]);
  backend.answer(backend.last, { map: mapOf([[0, 1]]) });
  assert.deepEqual(store.view, map.view);
});

test("a layer stays while it is named, and goes when it is not", (t) => {
  const { store } = connect(t);
  const layer = { caption: "Hulls" } as Layer;
  store.setFrame({ serial: 2, parts: {}, layers: { hulls: layer } });
  store.setFrame({ serial: 3, parts: {}, layers: { hulls: null } });
  assert.equal(store.layers.get("hulls"), layer);
  store.setFrame({ serial: 4, parts: {}, layers: {} });
  assert.equal(store.layers.size, 0);
});

test("a selection lights its pairs, a hovered point its own, and a brush those in it", (t) => {
  const { store } = connect(t);
  store.setFrame({ serial: 2, parts: { shepard }, layers: {} });
  assert.equal(litPairs(store), null);
  store.select([0, 1]);
  assert.deepEqual(litPairs(store)?.within.indices, [0]);
  assert.deepEqual(litPairs(store)?.across?.indices, [1, 2, 3, 4]);
  store.hover(3);
  assert.deepEqual(litPairs(store)?.within.indices, [2, 4, 5]);
  store.setBrush({ x: [3.5, 7], y: [0, 8] });
  assert.deepEqual(brushedPairs(store)?.indices, [3, 4]);
});

test("a chosen pair follows its dot", (t) => {
  const { store } = connect(t);
  store.setFrame({ serial: 2, parts: { shepard }, layers: {} });
  store.pointAt(5);
  store.choosePointed();
  const moved = { ...shepard, dots: { ...dots, y: dots.x } };
  store.setFrame({ serial: 3, parts: { shepard: moved }, layers: {} });
  assert.deepEqual(store.chosen, { first: 2, second: 3, x: 6, y: 6 });
});
