/** A page's overlays: Python's while they hold, and the two that are drawn here. */

import { counted } from "../dom.ts";
import type { Layer, Look, Mark } from "../overlays/types.ts";
import type { Challenge, Contents } from "./contents.ts";
import type { Springs } from "./pairs.ts";

export const SPRINGS = "springs";
export const PLACING = "place_it_yourself";

const EMPTY: Omit<Layer, "title" | "caption"> = {
  marks: [],
  key: [],
  keyTitle: "",
  colors: null,
  sizes: null,
  cloud: null,
  inCloud: false,
  follows: true,
  atRest: false,
  needsPointer: false,
};

function captionOnly(title: string, caption: string): Layer {
  return { ...EMPTY, title, caption };
}

/** Fills the `{names}` of one of Python's templates, in one pass so that values stay text. */
function filled(template: string, values: Record<string, string | number>): string {
  return template.replace(/\{(\w+)\}/g, (_, name) => String(values[name]));
}

export function percent(share: number, [usual, small]: Contents["decimals"]): string {
  return `${(100 * share).toFixed(share < 0.01 ? small : usual)}%`;
}

function lines(look: Look, points: number[], weight: number[], opacity: number[]): Mark {
  return {
    ...look,
    points: Int32Array.from(points),
    offsets: null,
    starts: Int32Array.from({ length: points.length / 2 + 1 }, (_, item) => 2 * item),
    weight: Float32Array.from(weight),
    opacity: Float32Array.from(opacity),
    over: false,
    framed: false,
    texts: null,
    name: null,
  };
}

/** As mdswidget/layers/overlays/springs.py draws them. `radius` is the size of the map. */
export function springsLayer(
  { springs: { texts, mostDrawn, balanced, slight }, overlays }: Contents,
  found: Springs | null,
  name: string,
  radius: number,
): Layer {
  const title = overlays[SPRINGS];
  if (!found) return captionOnly(title, texts.hint);
  const { point, others, forces, pull } = found;
  if (!others.length) return captionOnly(title, `No springs hold ${name}, which is left out.`);
  const size = (i: number) => Math.abs(forces[i]);
  const drawn = [...others.keys()].sort((a, b) => size(a) - size(b)).slice(-mostDrawn);
  const strongest = Math.max(...drawn.map(size), (slight * radius) / others.length);
  const all = drawn.length === others.length;
  const marks = (["long", "short"] as const).map((color) => {
    const own = drawn.filter((i) => forces[i] > 0 === (color === "long"));
    return lines(
      { kind: "segments", color, dash: [], symbol: 0 },
      own.flatMap((i) => [point, others[i]]),
      own.map((i) => (all ? 0.6 + (3.4 * size(i)) / strongest : 1)),
      own.map((i) => 0.35 + (0.55 * size(i)) / strongest),
    );
  });
  const cancel = Math.hypot(...pull) < balanced * radius;
  if (!cancel) {
    const look: Look = { kind: "arrows", color: "ink", dash: [], symbol: 0 };
    const offsets = Float32Array.from([...pull.map(() => 0), ...pull.map((part) => 2 * part)]);
    marks.push({ ...lines(look, [point, point], [2.5], [1]), offsets });
  }
  const caption = texts[all ? "all" : "strongest"] + texts[cancel ? "balanced" : "pulled"];
  const count = others.length.toLocaleString("en");
  const key = marks.map((mark, i) => ({ ...mark, text: ["Too long", "Too short", "Net pull"][i] }));
  return {
    ...captionOnly(title, filled(caption, { name, drawn: drawn.length, count })),
    marks,
    key,
  };
}

/** As mdswidget/layers/overlays/place_it_yourself.py words it. */
export function placingLayer(contents: Contents, challenge: Challenge | null): Layer {
  const { texts, same, rounding } = contents.placing;
  const title = contents.overlays[PLACING];
  if (!challenge) return captionOnly(title, texts.hint);
  const { goal, reached, steps, finished, result } = challenge;
  const start = reached === null ? "untouched" : steps ? "helped" : "by_hand";
  const end =
    result === null ? "descending" : result <= goal * (1 + same) + rounding ? "best" : "stopped";
  const shown = (stress: number | null) => percent(stress ?? 0, contents.decimals);
  const values = { goal: shown(goal), reached: shown(reached), result: shown(result) };
  const template = finished ? texts[start] + texts[end] : texts.placing;
  return captionOnly(title, filled(template, { ...values, steps: counted(steps, "step") }));
}
