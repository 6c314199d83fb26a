/** Draws the marks that Python's layers send. It knows nothing of what they mean. */

import type { Theme } from "../theme.ts";
import { colorOf, itemSpots, itemValue, type Places, type Spot, vertexSpot } from "./items.ts";
import { addSymbol } from "./symbols.ts";
import type { Layer, Mark } from "./types.ts";

type Pen = CanvasRenderingContext2D;

const OVER_THE_POINTS = new Set(["arrows", "dots"]);
const FILL = 0.14;
/** A mark with more items than this would slow a drag, and so sits it out. */
const MOST_DRAGGED = 1000;
const MOST_ONE_BY_ONE = 1000;
/** An arrow to a point stops this many pixels short of its centre. */
const SHORT_OF_A_POINT = 5;

export function isSittingOut(mark: Mark, dragging: boolean): boolean {
  return dragging && mark.starts.length > MOST_DRAGGED;
}

export function drawMarks(
  pen: Pen,
  theme: Theme,
  layers: Layer[],
  places: Places,
  level: "under" | "over",
  dragging: boolean,
): void {
  for (const { marks, atRest } of layers) {
    for (const mark of marks) {
      if ((OVER_THE_POINTS.has(mark.kind) || mark.over) !== (level === "over")) continue;
      if (mark.kind === "text" || isSittingOut(mark, dragging)) continue;
      pen.save();
      pen.strokeStyle = pen.fillStyle = colorOf(theme, mark.color);
      pen.setLineDash(mark.dash);
      // What was computed for the map before the drag fades until it is up to date.
      drawMark(pen, mark, places, dragging && atRest ? 0.4 : 1);
      pen.restore();
    }
  }
}

function drawMark(pen: Pen, mark: Mark, places: Places, strength: number): void {
  const count = mark.starts.length - 1;
  const alike = mark.weight.length === 1 && mark.opacity.length === 1;
  if (mark.kind === "segments" && alike && count > MOST_ONE_BY_ONE) {
    drawHairlines(pen, mark, places);
    return;
  }
  for (let item = 0; item < count; item++) {
    const spots = itemSpots(mark, item, places);
    if (!spots.length) continue;
    const weight = itemValue(mark.weight, item);
    const opacity = itemValue(mark.opacity, item) * strength;
    pen.globalAlpha = opacity;
    pen.lineWidth = weight;
    pen.beginPath();
    if (mark.kind === "dots") {
      addSymbol(pen, mark.symbol, ...spots[0], weight);
      pen.fill();
    } else if (mark.kind === "arrows") {
      drawArrow(pen, spots[0], spots[1], 5 + 2 * weight, mark.offsets ? 0 : SHORT_OF_A_POINT);
    } else {
      for (const spot of spots) pen.lineTo(...spot);
      if (mark.kind === "polygons") {
        pen.closePath();
        pen.globalAlpha = opacity * FILL;
        pen.fill();
        pen.globalAlpha = opacity;
      }
      pen.stroke();
    }
  }
}

/** Lines of a pixel or less need no outline, and one path of them all is drawn in one call. */
function drawHairlines(pen: Pen, mark: Mark, places: Places): void {
  pen.globalAlpha = itemValue(mark.opacity, 0);
  pen.lineWidth = Math.min(itemValue(mark.weight, 0), 1 / devicePixelRatio);
  pen.beginPath();
  for (let vertex = 0; vertex < 2 * (mark.starts.length - 1); vertex += 2) {
    pen.moveTo(...vertexSpot(mark, vertex, places));
    pen.lineTo(...vertexSpot(mark, vertex + 1, places));
  }
  pen.stroke();
}

function drawArrow(pen: Pen, tail: Spot, end: Spot, head: number, short: number): void {
  const length = Math.max(0, Math.hypot(end[0] - tail[0], end[1] - tail[1]) - short);
  const angle = Math.atan2(end[1] - tail[1], end[0] - tail[0]);
  const from = ([x, y]: Spot, reach: number, turn: number): Spot => [
    x + reach * Math.cos(angle + turn),
    y + reach * Math.sin(angle + turn),
  ];
  const [tip, size] = [from(tail, length, 0), Math.min(head, length)];
  pen.moveTo(...tail);
  pen.lineTo(...from(tip, -0.8 * size, 0));
  pen.stroke();
  pen.beginPath();
  for (const corner of [tip, from(tip, -size, -0.4), from(tip, -size, 0.4)]) pen.lineTo(...corner);
  pen.fill();
}
