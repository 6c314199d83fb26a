/** In place of axes, which mean nothing on most maps: a scale bar, and where the dimensions point. */

import { scaleLinear } from "d3-scale";
import { formatNumber } from "../../dom.ts";
import type { Theme } from "../../theme.ts";
import { type Pen, writeText } from "../plot.ts";

export function drawScaleBar(pen: Pen, theme: Theme, scale: number, height: number): void {
  const [, length] = scaleLinear()
    .domain([0, 200 / scale])
    .ticks(4);
  if (!length) return;
  pen.fillStyle = theme.muted;
  pen.fillRect(10, height - 11, length * scale, 1);
  for (const x of [10, 10 + length * scale]) pen.fillRect(Math.round(x), height - 14, 1, 4);
  pen.textAlign = "left";
  writeText(pen, theme, formatNumber(length), [16 + length * scale, height - 11], theme.muted);
}

export function drawCompass(pen: Pen, theme: Theme, view: number[], size: number[]): void {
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
}
