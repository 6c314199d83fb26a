import assert from "node:assert/strict";
import { test } from "node:test";
import type { MapPart } from "../src/link/messages.ts";
import { Projection } from "../src/plots/configuration/projection.ts";
import { tumble } from "../src/plots/configuration/turning.ts";
import type { Hold } from "../src/store.ts";
import { mapOf } from "./fakes.ts";

const SQUARE = [
  [0, 0],
  [4, 0],
  [4, 2],
  [0, 2],
];

function shown(map: MapPart, view = map.view) {
  const source = { hold: null as Hold | null, turning: null, view, layers: new Map() };
  const projection = new Projection(source);
  projection.advance(map, 460, 460, false, 0);
  return { source, projection };
}

function assertNear(found: number[], expected: number[]): void {
  for (const [i, value] of expected.entries())
    assert.ok(Math.abs(found[i] - value) < 1e-3, `${found}`);
}

test("the map is centred, with one scale on both axes and up upwards", () => {
  const { projection } = shown(mapOf(SQUARE));
  assertNear([...projection.x], [30, 430, 430, 30]);
  assertNear([...projection.y], [330, 330, 130, 130]);
});

test("a new map glides into place, and then rests", () => {
  const { projection } = shown(mapOf(SQUARE));
  const flipped = mapOf(
    SQUARE.map(([x, y]) => [4 - x, y]),
    1,
  );
  assert.ok(projection.advance(flipped, 460, 460, false, 16));
  assert.ok(projection.x[0] > 30 && projection.x[0] < 230);
  assert.ok(!projection.advance(flipped, 460, 460, false, 2000));
  assertNear(projection.spot(0), [430, 330]);
});

test("a held group is under the pointer before any frame, and the rest stay", () => {
  const map = mapOf(SQUARE);
  const { source, projection } = shown(map);
  source.hold = { point: 1, group: [1, 2], position: projection.positionAt(1, [455, 300], map) };
  projection.advance(map, 460, 460, false, 16);
  assertNear([...projection.x], [30, 455, 455, 30]);
  assertNear([...projection.y], [330, 300, 100, 130]);
});

test("a drag in a turned solid map keeps the point's depth", () => {
  const map = mapOf([
    [0, 0, 0],
    [1, 2, 3],
    [3, 1, 0],
  ]);
  const view = tumble(0.7, -0.4);
  const { projection } = shown(map, view);
  const position = projection.positionAt(1, [100, 200], map);
  const depth = (at: number[]) =>
    at.reduce((sum, value, axis) => sum + value * view[3 * axis + 2], 0);
  assertNear(projection.offsetSpot(null, position, 0), [100, 200]);
  assertNear([depth(position)], [depth([1, 2, 3])]);
});
