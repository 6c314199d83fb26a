/** A scale bar, axis titles and a compass. Each function returns the room that it took. */

import { scaleLinear } from "d3-scale";
import { formatNumber } from "../../dom.ts";
import type { Theme } from "../../theme.ts";
import { type Box, type Pen, writeText } from "../plot.ts";

export function drawScaleBar(pen: Pen, theme: Theme, scale: number, height: number): Box[] {
  const [, length] = scaleLinear()
    .domain([0, 200 / scale])
    .ticks(4);
  if (!length) return [];
  pen.fillStyle = theme.muted;
  pen.fillRect(10, height - 11, length * scale, 1);
  for (const x of [10, 10 + length * scale]) pen.fillRect(Math.round(x), height - 14, 1, 4);
  pen.textAlign = "left";
  const [text, left] = [formatNumber(length), 16 + length * scale];
  writeText(pen, theme, text, [left, height - 11], theme.muted);
  return [[8, height - 18, left + pen.measureText(text).width, height]];
}

/** The first title keeps to the right of `from`. */
export function drawAxisTitles(
  pen: Pen,
  theme: Theme,
  titles: string[],
  [width, height]: number[],
  from: number,
): Box[] {
  const [across, up] = titles.map((title) => pen.measureText(title).width / 2);
  const middle = Math.max(width / 2, from + across + 16);
  pen.textAlign = "center";
  writeText(pen, theme, titles[0], [middle, height - 11], theme.muted);
  pen.save();
  pen.rotate(-Math.PI / 2);
  writeText(pen, theme, titles[1], [-height / 2, 11], theme.muted);
  pen.restore();
  return [
    [middle - across, height - 18, middle + across, height],
    [0, height / 2 - up, 18, height / 2 + up],
  ];
}

export function drawCompass(pen: Pen, theme: Theme, view: number[], size: number[]): Box[] {
  const [x, y] = size.map((extent) => extent - 34);
  pen.textAlign = "center";
  for (let axis = 0; axis < view.length / 3; axis++) {
    const [across, down] = [view[3 * axis], -view[3 * axis + 1]];
    const length = Math.hypot(across, down);
    if (length < 0.1) continue;
    pen.beginPath();
    pen.moveTo(x, y);
    pen.lineTo(x + 20 * across, y + 20 * down);
    pen.strokeStyle = theme.muted;
    pen.lineWidth = 1;
    pen.stroke();
    const out = 20 + 7 / length;
    writeText(pen, theme, String(axis + 1), [x + out * across, y + out * down], theme.muted);
  }
  return [[x - 30, y - 30, x + 30, y + 30]];
}
