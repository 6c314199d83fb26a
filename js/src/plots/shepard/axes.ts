import { type ScaleLinear, scaleLinear } from "d3-scale";
import type { ShepardPart } from "../../link/messages.ts";
import type { Theme } from "../../theme.ts";
import type { Pen } from "../plot.ts";

export type Scale = ScaleLinear<number, number>;
export interface Axes {
  x: Scale;
  y: Scale;
}

const MARGIN = { left: 54, right: 14, top: 8, bottom: 38 };

export function makeAxes(shepard: ShepardPart, width: number, height: number): Axes {
  return {
    x: scaleLinear(shepard.x, [MARGIN.left, width - MARGIN.right]),
    y: scaleLinear(shepard.y, [height - MARGIN.bottom, MARGIN.top]),
  };
}

function ticks(scale: Scale, spacing: number): [pixel: number, text: string][] {
  const [from, to] = scale.range();
  const count = Math.max(2, Math.abs(to - from) / spacing);
  const largest = scale.domain()[1];
  const format = scale.tickFormat(count, largest >= 1e5 || largest < 1e-2 ? ".2~g" : undefined);
  return scale.ticks(count).map((value) => [Math.round(scale(value)), format(value)]);
}

export function drawAxes(pen: Pen, theme: Theme, axes: Axes, xTitle: string): void {
  const [left, right] = axes.x.range();
  const [bottom, top] = axes.y.range();
  const label = (text: string, x: number, y: number, align: CanvasTextAlign) => {
    pen.fillStyle = theme.muted;
    pen.textAlign = align;
    pen.fillText(text, x, y);
    pen.fillStyle = theme.grid;
  };
  for (const [x, text] of ticks(axes.x, 70)) {
    label(text, x, bottom + 11, "center");
    pen.fillRect(x, top, 1, bottom - top);
  }
  for (const [y, text] of ticks(axes.y, 60)) {
    label(text, left - 5, y, "right");
    pen.fillRect(left, y, right - left, 1);
  }
  label(xTitle, (left + right) / 2, bottom + 28, "center");
  pen.save();
  pen.rotate(-Math.PI / 2);
  label("Distance on the map", -(top + bottom) / 2, 11, "center");
  pen.restore();
}
