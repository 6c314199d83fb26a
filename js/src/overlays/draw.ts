/** Draws the marks that Python's overlays send. It knows nothing of what they mean. */

import type { Layer, Mark } from "../link/messages";
import type { Box } from "../plots/configuration/labels";
import { addCircle, gap, type Pen, type Spot } from "../plots/plot";
import { roleColor, type Theme } from "../theme";
import { itemSpots, itemValue, type Places } from "./items";
import { Texts } from "./texts";

const OVER_THE_POINTS = new Set(["arrows", "dots", "text"]);
const FILL = 0.14;
/** A mark with more items than this would slow a drag, and so sits it out. */
const MOST_DRAGGED = 3000;
const MOST_ONE_BY_ONE = 1000;

export function drawMarks(
  pen: Pen,
  theme: Theme,
  layers: Layer[],
  projection: Places,
  level: "under" | "over",
  dragging: boolean,
  taken: Box[] = [],
): void {
  const texts = new Texts(pen, theme, taken);
  for (const mark of layers.flatMap((layer) => layer.marks)) {
    if ((OVER_THE_POINTS.has(mark.kind) || mark.over) !== (level === "over")) continue;
    if (dragging && mark.starts.length > MOST_DRAGGED) continue;
    pen.save();
    drawMark(pen, roleColor(theme, mark.color), mark, projection, texts);
    pen.restore();
  }
}

function drawMark(pen: Pen, color: string, mark: Mark, projection: Places, texts: Texts): void {
  pen.strokeStyle = pen.fillStyle = color;
  pen.setLineDash(mark.dashed ? [4, 3] : []);
  const count = mark.starts.length - 1;
  const alike = mark.weight.length === 1 && mark.opacity.length === 1;
  if (mark.kind === "segments" && alike && count > MOST_ONE_BY_ONE) {
    drawHairlines(pen, mark, projection);
    return;
  }
  for (let item = 0; item < count; item++) {
    const spots = itemSpots(mark, item, projection);
    if (!spots.length) continue;
    const [weight, opacity] = [itemValue(mark.weight, item), itemValue(mark.opacity, item)];
    pen.globalAlpha = opacity;
    pen.lineWidth = weight;
    pen.beginPath();
    if (mark.kind === "dots") {
      addCircle(pen, ...spots[0], weight);
      pen.fill();
    } else if (mark.kind !== "text") {
      for (const spot of spots) pen.lineTo(...spot);
      if (mark.kind === "polygons") {
        pen.closePath();
        pen.globalAlpha = opacity * FILL;
        pen.fill();
        pen.globalAlpha = opacity;
      }
      pen.stroke();
      if (mark.kind === "arrows") drawHead(pen, spots[0], spots[1], 5 + 2 * weight);
    }
  }
  for (const [item, text] of mark.texts?.entries() ?? []) {
    const spots = itemSpots(mark, item, projection);
    pen.globalAlpha = itemValue(mark.opacity, item);
    pen.lineWidth = itemValue(mark.weight, item);
    if (spots.length) texts.write(mark.kind, spots, text, color);
  }
}

/** Lines of a pixel or less need no outline, and one path of them all is drawn in one call. */
function drawHairlines(pen: Pen, mark: Mark, projection: Places): void {
  pen.globalAlpha = itemValue(mark.opacity, 0);
  pen.lineWidth = Math.min(itemValue(mark.weight, 0), 1 / devicePixelRatio);
  pen.beginPath();
  for (let item = 0; item < mark.starts.length - 1; item++) {
    for (const [i, spot] of itemSpots(mark, item, projection).entries()) {
      if (i) pen.lineTo(...spot);
      else pen.moveTo(...spot);
    }
  }
  pen.stroke();
}

function drawHead(pen: Pen, tail: Spot, tip: Spot, size: number): void {
  const length = Math.min(size, gap(tail, tip));
  const angle = Math.atan2(tail[1] - tip[1], tail[0] - tip[0]);
  pen.beginPath();
  pen.moveTo(...tip);
  for (const side of [angle - 0.4, angle + 0.4]) {
    pen.lineTo(tip[0] + length * Math.cos(side), tip[1] + length * Math.sin(side));
  }
  pen.fill();
}
