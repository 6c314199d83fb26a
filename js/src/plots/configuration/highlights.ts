/** What is drawn on the map for the user's own doings: pairs, rings, pins and the lasso. */

import type { Pair, Store } from "../../store.ts";
import type { Theme } from "../../theme.ts";
import { brushedPairs } from "../pairs.ts";
import { addCircle, type Pen, type Spot } from "../plot.ts";
import type { Projection } from "./projection.ts";

/** Beyond these, rings and labels on points would only blot the map. */
export const MOST_RINGS = 400;
const MOST_NAMED = 12;

type Points = ArrayLike<number> & Iterable<number>;

const markedPairs = (store: Store): Pair[] => [store.chosen, store.pair].filter((p) => p !== null);

export function drawPairs(pen: Pen, theme: Theme, projection: Projection, store: Store): void {
  const join = (first: number, second: number) => {
    pen.beginPath();
    pen.moveTo(...projection.spot(first));
    pen.lineTo(...projection.spot(second));
    pen.stroke();
  };
  pen.strokeStyle = theme.highlight;
  const brushed = brushedPairs(store);
  if (brushed) {
    pen.lineWidth = 1;
    pen.globalAlpha = Math.min(0.8, 8 * brushed.indices.length ** -0.7);
    for (const i of brushed.indices) join(brushed.pairs.first[i], brushed.pairs.second[i]);
    pen.globalAlpha = 1;
  }
  pen.lineWidth = 2;
  for (const pair of markedPairs(store)) join(pair.first, pair.second);
}

/** Rings points that are left out, selected, pinned or pointed at. Returns those to be named. */
export function drawRings(
  pen: Pen,
  theme: Theme,
  projection: Projection,
  store: Store,
  radius: number,
  isolating: boolean,
): number[] {
  const { active, hold, selected, parts, encoding } = store;
  const ring = (points: Points, color: string, gap: number, width: number) => {
    if (!points.length || points.length > MOST_RINGS) return;
    pen.beginPath();
    for (const i of points) {
      addCircle(pen, ...projection.spot(i), radius * (encoding.sizes?.radii[i] ?? 1) + gap);
    }
    pen.strokeStyle = color;
    pen.lineWidth = width;
    pen.stroke();
  };
  const ends = markedPairs(store).flatMap((pair) => [pair.first, pair.second]);
  const pins = [parts.map?.pinned ?? [], hold?.group ?? []];
  const pinned = pins.some((some) => some.length > MOST_RINGS)
    ? []
    : [...new Set(pins.flatMap((some) => [...some]))];
  const few = (points: Points) => points.length <= MOST_NAMED;
  ring(parts.map?.omitted ?? [], theme.muted, Math.max(0, 3 - radius), 1.5);
  if (few(selected)) ring(selected, theme.ink, 2, 1.75);
  else if (!isolating) ring(selected, theme.ink, 1, 0.75);
  ring(pinned, theme.ink, few(pinned) ? 2 : 0.5, 1.25);
  if (few(pinned))
    drawNeedles(
      pen,
      theme,
      pinned.map((i) => projection.spot(i)),
    );
  ring(active === null ? ends : [...ends, active], theme.highlight, 3, 2);
  return [ends, pinned, selected].filter(few).flatMap((points) => [...points]);
}

function drawNeedles(pen: Pen, theme: Theme, spots: Spot[]): void {
  pen.beginPath();
  for (const [x, y] of spots) {
    pen.moveTo(x, y);
    pen.lineTo(x - 6, y - 12);
    addCircle(pen, x - 6, y - 12, 2.2);
  }
  pen.fillStyle = theme.ink;
  pen.fill();
  pen.stroke();
}

export function drawLasso(pen: Pen, theme: Theme, outline: Spot[]): void {
  pen.beginPath();
  for (const spot of outline) pen.lineTo(...spot);
  pen.fillStyle = `${theme.accent}22`;
  pen.fill();
  pen.strokeStyle = theme.accent;
  pen.lineWidth = 1;
  pen.stroke();
}
