/**
 * Replays actions on an exported page with no browser, for tests/export/test_kernels.py.
 * Takes the page's path and a JSON list of actions, and prints what is shown after each.
 */

import { readFileSync } from "node:fs";
import { gunzipSync } from "node:zlib";
import { readContents } from "../../src/offline/contents.ts";
import { LiveMap } from "../../src/offline/live.ts";
import { Kernels } from "../../src/offline/module.ts";
import { shepardOf, springsOf } from "../../src/offline/pairs.ts";
import type { Solver } from "../../src/offline/solver.ts";

const [path, actions] = process.argv.slice(2);
const text = /id="contents">(.*?)</.exec(readFileSync(path, "utf8"))?.[1] ?? "";
const contents = readContents(new Uint8Array(gunzipSync(Buffer.from(text, "base64"))).buffer);
const live = new LiveMap(contents, await Kernels.load(contents.module as BufferSource));

const shown = JSON.parse(actions).map(([name, ...given]: [string, ...unknown[]]) => {
  (live as unknown as Record<string, (...given: unknown[]) => void>)[name](...given);
  live.drop();
  while (live.working) live.advance(Infinity);
  const { stress, state } = live;
  const [solver, { coordinates, pinned, stored }] = [live.solver as Solver, state];
  const shepard = shepardOf(solver, coordinates, stored.parts.shepard, false);
  const springs = springsOf(solver, coordinates, stress, 0);
  return { stress, coordinates, pinned, shepard, springs };
});
const plain = (_: string, value: unknown) =>
  ArrayBuffer.isView(value) ? Array.from(value as Float64Array) : value;
console.log(JSON.stringify(shown, plain));
