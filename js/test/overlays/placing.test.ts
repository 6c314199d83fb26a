import assert from "node:assert/strict";
import { test } from "node:test";
import { highlighted, markAt } from "../../src/overlays/hit.ts";
import { framedSpots, type Places, type Spot } from "../../src/overlays/items.ts";
import { type Box, type Label, overlap, Placer } from "../../src/overlays/placing.ts";
import { OUTLINES } from "../../src/overlays/symbols.ts";
import type { Layer, Mark } from "../../src/overlays/types.ts";

const SIZE = [300, 200];

function label(id: number, anchor: Spot, more: Partial<Label> = {}): Label {
  return { id: String(id), anchor, width: 40, gap: 5, needed: false, ...more };
}

test("labels stay inside the plot, and off each other, the points and what is blocked", () => {
  const spots = Array.from({ length: 80 }, (_, i): Spot => [(i * i * 61) % 300, (i * 47) % 200]);
  const points = spots.map(([x, y]): Box => [x - 3, y - 3, x + 3, y + 3]);
  const scaleBar: Box = [0, 180, 90, 200];
  const labels = spots.map((spot, i) => label(i, spot));
  const boxes = new Placer()
    .place(labels, SIZE, [scaleBar], points)
    .flatMap((p) => (p ? [p.box] : []));
  assert.ok(boxes.length > 25 && boxes.length < 80);
  for (const [i, box] of boxes.entries()) {
    assert.ok(box[0] >= 0 && box[1] >= 0 && box[2] <= SIZE[0] && box[3] <= SIZE[1]);
    assert.ok(![...boxes.slice(0, i), ...points, scaleBar].some((other) => overlap(box, other)));
  }
});

test("arrows that end together at the edge are all named", () => {
  const labels = [...Array(8).keys()].map((i) =>
    label(i, [295, 100], { needed: true, away: [1, 0] }),
  );
  const placed = new Placer().place(labels, SIZE, [], []);
  assert.ok(placed.every((each) => each && each.box[2] <= SIZE[0]));
  assert.deepEqual([placed[0]?.far, placed[7]?.far], [false, true]);
});

test("a label keeps its side when its first choice comes free", () => {
  const [placer, labels] = [new Placer(), [label(0, [100, 100])]];
  const pushed = placer.place(labels, SIZE, [[104, 95, 150, 105]], []);
  assert.deepEqual(placer.place(labels, SIZE, [], []), pushed);
  assert.notDeepEqual(new Placer().place(labels, SIZE, [], []), pushed);
});

const places: Places = {
  spot: (point) => [100 * (point % 2), 4 * Math.floor(point / 2)],
  offsetSpot: (_, rows, row) => [rows[2 * row], rows[2 * row + 1]],
};

function layerOf(...marks: Partial<Mark>[]): Layer {
  const starts = Int32Array.of(0, 2, 4);
  const usual = { points: Int32Array.of(0, 1, 2, 3), starts, weight: Float32Array.of(1) };
  return { marks: marks.map((mark) => ({ name: null, ...usual, ...mark })) } as Layer;
}

test("a click finds the nearest item of a named mark, which can be shown alone", () => {
  const layers = new Map([["graph", layerOf({}, { name: "edge" })]]);
  const hit = markAt(layers, places, [50, 3]);
  assert.deepEqual(hit, { layer: "graph", name: "edge", item: 1 });
  assert.equal(markAt(layers, places, [50, 20]), null);
  assert.deepEqual([...highlighted(layers, hit)[0].marks[0].starts], [2, 4]);
});

test("only framed marks ask for room", () => {
  const offsets = Float32Array.of(1, 2, 3, 4);
  const own = { framed: true, points: null, offsets, starts: Int32Array.of(0, 2) };
  assert.deepEqual(framedSpots([layerOf({}, own)], places).flat(), [...offsets]);
});

test("the symbols have about the area of a circle", () => {
  for (const outline of OUTLINES.filter((each) => each !== null)) {
    const before = [...outline.slice(-1), ...outline];
    const crossed = outline.map(([x, y], i) => x * before[i][1] - y * before[i][0]);
    const area = Math.abs(crossed.reduce((sum, each) => sum + each)) / 2;
    assert.ok(Math.abs(area / Math.PI - 1) < 0.2, String(area));
  }
});
