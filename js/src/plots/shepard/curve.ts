/** The fitted line or steps. After half a step they glide over from where they were. */

import type { Curve, ShepardPart } from "../../link/messages.ts";
import type { Theme } from "../../theme.ts";
import type { Pen, Spot } from "../plot.ts";
import type { Axes } from "./axes.ts";

const GLIDE = 700;

function spotsOf({ x, y }: Curve, axes: Axes): Spot[] {
  return Array.from(x, (across, i) => [axes.x(across), axes.y(y[i])]);
}

/** The height of a path at every pixel from `left` to `right`. */
function heights(path: Spot[], left: number, right: number): number[] {
  let next = 1;
  return Array.from({ length: Math.ceil(right - left) + 1 }, (_, step) => {
    while (next < path.length - 1 && path[next][0] < left + step) next++;
    const [[x0, y0], [x1, y1]] = [path[next - 1], path[next]];
    return y0 + (y1 - y0) * Math.max(0, Math.min(1, (left + step - x0) / (x1 - x0) || 0));
  });
}

function between(from: Spot[], to: Spot[], share: number): Spot[] {
  const [left, right] = [to[0][0], to[to.length - 1][0]];
  const [was, will] = [from, to].map((path) => heights(path, left, right));
  return was.map((y, step) => [left + step, y + (will[step] - y) * share]);
}

function stroke(pen: Pen, path: Spot[], color: string, width: number): void {
  pen.beginPath();
  for (const spot of path) pen.lineTo(...spot);
  pen.strokeStyle = color;
  pen.lineWidth = width;
  pen.stroke();
}

export class FittedCurve {
  private glide = { id: -1, began: 0 };

  /** True if the curve is still on its way. */
  draw(pen: Pen, theme: Theme, axes: Axes, { curve, half }: ShepardPart): boolean {
    const [[left, right], [bottom, top]] = [axes.x.range(), axes.y.range()];
    const path = spotsOf(curve, axes);
    let share = 1;
    pen.save();
    pen.beginPath();
    pen.rect(left, top, right - left, bottom - top);
    pen.clip();
    if (half?.before) {
      if (half.id !== this.glide.id) this.glide = { id: half.id, began: performance.now() };
      if (!theme.calm) share = Math.min(1, (performance.now() - this.glide.began) / GLIDE);
      const before = spotsOf(half.before, axes);
      const eased = share * share * (3 - 2 * share);
      stroke(pen, share < 1 ? between(before, path, eased) : path, theme.highlight, 2.5);
      pen.setLineDash([4, 3]);
      stroke(pen, before, theme.muted, 1);
    } else stroke(pen, path, theme.ink, 1.25);
    pen.restore();
    return share < 1;
  }
}
