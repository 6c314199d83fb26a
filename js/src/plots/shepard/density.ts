import { rgb } from "d3-color";
import { watchValues } from "../../dom.ts";
import type { ShepardPart } from "../../link/messages.ts";
import type { Theme } from "../../theme.ts";
import type { Pen, Spot } from "../plot.ts";
import type { Axes } from "./axes.ts";

type Density = NonNullable<ShepardPart["density"]>;

/**
 * The nearest cell with a pair that lies at least `stride` cells from another in a direction,
 * as [column, row]. With no direction it is the nearest of all.
 */
export function nextCell(
  { size, shades }: Density,
  from: Spot,
  [right, up]: Spot,
  stride: number,
): Spot | null {
  let found: Spot | null = null;
  let least = Infinity;
  for (let cell = 0; cell < shades.length; cell++) {
    if (!shades[cell]) continue;
    const spot: Spot = [cell % size, Math.floor(cell / size)];
    const [x, y] = [spot[0] - from[0], spot[1] - from[1]];
    const [ahead, aside] = [x * right + y * up, Math.abs(x * up - y * right)];
    const cost = Math.hypot(x, y) + 2 * aside;
    if ((ahead >= stride || !(right || up)) && cost < least) [found, least] = [spot, cost];
  }
  return found;
}

/** Paints a grid of shades as one small image, stretched over the plot. */
export class DensityImage {
  private readonly canvas = document.createElement("canvas");
  private image = new ImageData(1, 1);
  private readonly hasChanged = watchValues();

  private fill(color: string, { size, shades }: Density): void {
    if (this.image.width !== size) {
      this.canvas.width = this.canvas.height = size;
      this.image = new ImageData(size, size);
    }
    const { data } = this.image;
    const { r, g, b } = rgb(color);
    data.set([r, g, b, 0]);
    const pixels = new Uint32Array(data.buffer);
    pixels.fill(pixels[0]);
    for (let cell = 0; cell < shades.length; cell++) data[4 * cell + 3] = shades[cell];
    this.canvas.getContext("2d")?.putImageData(this.image, 0, 0);
  }

  draw(pen: Pen, theme: Theme, axes: Axes, density: Density): void {
    if (this.hasChanged([theme.accent, density])) this.fill(theme.accent, density);
    const [left, right] = axes.x.range();
    const [bottom, top] = axes.y.range();
    pen.save();
    pen.translate(left, bottom);
    pen.scale(1, -1);
    pen.imageSmoothingEnabled = false;
    pen.drawImage(this.canvas, 0, 0, right - left, bottom - top);
    pen.restore();
  }
}
