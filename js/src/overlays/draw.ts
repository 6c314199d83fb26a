/** Draws the marks that Python's overlays send. It knows nothing of what they mean. */

import type { Mark } from "../link/messages";
import type { Projection } from "../plots/configuration/projection";
import { addCircle, gap, type Pen, type Spot, writeText } from "../plots/plot";
import type { Store } from "../store";
import { roleColor, type Theme } from "../theme";
import { itemSpots, itemValue } from "./items";

const OVER_THE_POINTS = new Set(["arrows", "dots", "text"]);
const FILL = 0.14;

export function drawMarks(
  pen: Pen,
  theme: Theme,
  store: Store,
  projection: Projection,
  level: "under" | "over",
): void {
  for (const layer of store.layers.values()) {
    for (const mark of layer.marks) {
      if (OVER_THE_POINTS.has(mark.kind) !== (level === "over")) continue;
      pen.save();
      drawMark(pen, theme, mark, projection);
      pen.restore();
    }
  }
}

function drawMark(pen: Pen, theme: Theme, mark: Mark, projection: Projection): void {
  const color = roleColor(theme, mark.color);
  pen.strokeStyle = pen.fillStyle = color;
  pen.setLineDash(mark.dashed ? [4, 3] : []);
  const count = mark.starts.length - 1;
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
    if (mark.texts) drawText(pen, theme, mark, spots, mark.texts[item], color);
  }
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

/** Text goes beyond an arrow's tip, above a dot, and in the middle of anything else. */
function drawText(pen: Pen, theme: Theme, mark: Mark, spots: Spot[], text: string, color: string) {
  const mean = (axis: number) => spots.reduce((sum, spot) => sum + spot[axis], 0) / spots.length;
  let [x, y] = [mean(0), mean(1)];
  const half = pen.measureText(text).width / 2;
  if (mark.kind === "dots") y -= pen.lineWidth + 7;
  if (mark.kind === "arrows") {
    const [tail, tip] = spots;
    const length = gap(tail, tip) || 1;
    x = tip[0] + ((tip[0] - tail[0]) / length) * (half + 4);
    y = tip[1] + ((tip[1] - tail[1]) / length) * 9;
  }
  pen.save();
  pen.setLineDash([]);
  pen.textAlign = "center";
  writeText(pen, theme, text, [x, y], color);
  pen.restore();
}
