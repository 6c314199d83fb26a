import assert from "node:assert/strict";
import { test } from "node:test";
import { wholeClasses } from "../src/plots/configuration/legend.ts";
import { fitSquares } from "../src/plots/configuration/thumbnails.ts";
import { ticks } from "../src/plots/shepard/axes.ts";
import { nextCell } from "../src/plots/shepard/density.ts";
import { aboutPoints } from "../src/points.ts";
import { cornerBeside } from "../src/tooltip.ts";
import { SCENE } from "./fakes.ts";

test("thumbnails never overlap, and no further one would fit", () => {
  const along = (step: number) =>
    Float32Array.from({ length: 900 }, (_, i) => (i * i * step) % 300);
  const [x, y] = [along(0.618), along(0.414)];
  const fitted = fitSquares(x.keys(), { x, y }, [300, 300], 30);
  for (const i of x.keys()) {
    const near = fitted.filter((j) => Math.abs(x[i] - x[j]) < 30 && Math.abs(y[i] - y[j]) < 30);
    assert.ok(fitted.includes(i) ? near.length === 1 : near.length > 0);
  }
});

test("tick labels differ and stay apart, for any range and width", () => {
  const ranges: [number, number][] = [
    [0, 1],
    [0, 4532],
    [100_000, 100_400],
    [0, 3e-9],
    [0, 2e200],
    [0, 950_000],
  ];
  for (const range of ranges) {
    for (const pixels of [120, 300, 600]) {
      const found = ticks(range, pixels, (text) => 7 * text.length);
      assert.equal(new Set(found.map(([, text]) => text)).size, found.length);
      for (const [i, [value, text]] of found.slice(1).entries()) {
        assert.ok(((value - found[i][0]) / (range[1] - range[0])) * pixels > 7 * text.length);
      }
    }
  }
});

test("a tooltip stays inside the plot and off its point", () => {
  for (const spot of [
    [5, 5],
    [395, 150],
    [200, 150],
    [200, 295],
  ] as [number, number][]) {
    const [left, top] = cornerBeside(spot, [150, 200], [400, 300]);
    assert.ok(left >= 0 && top >= 0 && left + 150 <= 400 && top + 200 <= 300);
    assert.ok(spot[0] < left || spot[0] > left + 150 || spot[1] < top || spot[1] > top + 200);
  }
});

test("a key goes to the next cell with a pair, and no further than the last", () => {
  const density = { size: 10, shades: new Uint8Array(100) };
  for (const cell of [11, 12, 36, 81]) density.shades[cell] = 99;
  assert.deepEqual(nextCell(density, [1, 1], [1, 0], 2), [6, 3]);
  assert.deepEqual(nextCell(density, [1, 1], [0, 1], 2), [1, 8]);
  assert.equal(nextCell(density, [1, 1], [-1, 0], 2), null);
});

test("classes are isolated only by a selection of whole ones", () => {
  const whole = (...points: number[]) =>
    wholeClasses(Int32Array.of(0, 0, 1, -1), [2, 1], Int32Array.from(points));
  assert.deepEqual(whole(0, 1), [true, false]);
  assert.deepEqual(whole(0, 2), [false, false]);
  assert.deepEqual(whole(2, 3), [false, false]);
});

test("with no kernel, labels and held texts are searched and shown", () => {
  const held = {
    fields: [["river", ["Aker", "Tiber", "Aare", "Daugava"]]] as [string, string[]][],
    files: Uint8Array.of(1, 2, 3),
    starts: Int32Array.of(0, 1, 3, 3, 3),
  };
  assert.deepEqual(
    aboutPoints({ type: "search", text: "BER" }, SCENE, held).found,
    Int32Array.of(1, 2),
  );
  assert.deepEqual(aboutPoints({ type: "hover", point: 1 }, SCENE, held).tooltip, {
    point: 1,
    fields: [["river", "Tiber"]],
    picture: Uint8Array.of(2, 3),
  });
});
