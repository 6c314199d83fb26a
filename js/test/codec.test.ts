import assert from "node:assert/strict";
import { test } from "node:test";
import { pack, unpack } from "../src/link/codec.ts";

test("an array is read from a buffer that starts at any byte", () => {
  const bytes = new Uint8Array(11);
  bytes.set(new Uint8Array(Float32Array.of(1.5, -2).buffer), 3);
  const content = { parts: [{ x: { $array: ["float32", 0] } }], none: null };
  assert.deepEqual(unpack({ content, buffers: [new DataView(bytes.buffer, 3, 8)] }), {
    parts: [{ x: Float32Array.of(1.5, -2) }],
    none: null,
  });
});

test("a few rows keep their order", () => {
  assert.deepEqual(pack({ points: Int32Array.of(7, 2) }), {
    content: { points: [7, 2] },
    buffers: [],
  });
});

test("a million rows take a bit each, the first row in the highest bit", () => {
  const points = Int32Array.from({ length: 1e6 }, (_, i) => 2 * i);
  const { content, buffers } = pack({ points });
  assert.deepEqual(content, { points: { $array: ["bits", 0] } });
  assert.deepEqual(new Uint8Array(buffers[0]), new Uint8Array(250_000).fill(0b10101010));
});
