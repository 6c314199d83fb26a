import { type ScaleLinear, scaleLinear } from "d3-scale";
import { watchValues } from "../../dom.ts";
import type { Range, ShepardPart } from "../../link/messages.ts";
import type { Theme } from "../../theme.ts";
import type { Pen } from "../plot.ts";

export type Scale = ScaleLinear<number, number>;
export interface Axes {
  x: Scale;
  y: Scale;
}

export type Tick = [value: number, text: string];

const MARGIN = { right: 14, top: 8, bottom: 38 };
/** Pixels between tick labels, and those left of them for the title. */
const [GAP, TITLE] = [14, 26];

/** Round values along so many pixels, few enough that labels of these sizes stay apart. */
export function ticks(range: Range, pixels: number, sizeOf: (text: string) => number): Tick[] {
  const scale = scaleLinear(range, [0, pixels]);
  const specifier = range[1] >= 1e6 || range[1] < 1e-3 ? "~e" : ",f";
  for (let count = Math.max(2, Math.round(pixels / 65)); ; count--) {
    const format = scale.tickFormat(count, specifier);
    const found = scale.ticks(count).map((value): Tick => [value, value ? format(value) : "0"]);
    const room = found.length > 1 ? scale(found[1][0]) - scale(found[0][0]) : Infinity;
    if (count === 1 || found.every(([, text]) => sizeOf(text) + GAP <= room)) return found;
  }
}

/** The grid, tick labels and titles. They are drawn once, and copied until they change. */
export class AxesFrame {
  private readonly sheet = document.createElement("canvas");
  private readonly hasChanged = watchValues();
  private axes!: Axes;

  draw(pen: Pen, theme: Theme, shepard: ShepardPart, width: number, height: number): Axes {
    const { sheet } = this;
    const { x, y, xTitle } = shepard;
    if (this.hasChanged([theme, ...x, ...y, xTitle, pen.canvas.width, pen.canvas.height])) {
      this.axes = drawAxes(pen, theme, shepard, width, height);
      [sheet.width, sheet.height] = [pen.canvas.width, pen.canvas.height];
      sheet.getContext("2d", { alpha: false })?.drawImage(pen.canvas, 0, 0);
    } else pen.drawImage(sheet, 0, 0, width, height);
    return this.axes;
  }
}

function drawAxes(
  pen: Pen,
  theme: Theme,
  shepard: ShepardPart,
  width: number,
  height: number,
): Axes {
  const measure = (text: string) => pen.measureText(text).width;
  const [top, bottom, right] = [MARGIN.top, height - MARGIN.bottom, width - MARGIN.right];
  const upward = ticks(shepard.y, bottom - top, () => 12);
  // Never under the width of five digits, so that the plot stays put as the labels change.
  const left =
    TITLE + Math.ceil(Math.max(measure("0,000"), ...upward.map(([, text]) => measure(text))));
  const axes = {
    x: scaleLinear(shepard.x, [left, right]),
    y: scaleLinear(shepard.y, [bottom, top]),
  };
  const label = (text: string, x: number, y: number, align: CanvasTextAlign) => {
    pen.fillStyle = theme.muted;
    pen.textAlign = align;
    pen.fillText(text, x, y, width - 4);
    pen.fillStyle = theme.grid;
  };
  const centred = (text: string, x: number, y: number) =>
    label(text, Math.min(x, width - 2 - measure(text) / 2), y, "center");
  for (const [value, text] of ticks(shepard.x, right - left, measure)) {
    const x = Math.round(axes.x(value));
    centred(text, x, bottom + 11);
    pen.fillRect(x, top, 1, bottom - top);
  }
  for (const [value, text] of upward) {
    const y = Math.round(axes.y(value));
    label(text, left - 5, y, "right");
    pen.fillRect(left, y, right - left, 1);
  }
  centred(shepard.xTitle, (left + right) / 2, bottom + 28);
  pen.save();
  pen.rotate(-Math.PI / 2);
  label("Distance on the map", -(top + bottom) / 2, 11, "center");
  pen.restore();
  return axes;
}
