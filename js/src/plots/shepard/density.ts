import { rgb } from "d3-color";
import type { ShepardPart } from "../../link/messages";
import type { Theme } from "../../theme";
import type { Pen } from "../plot";
import type { Axes } from "./axes";

/** Paints a grid of shades as one small image, stretched over the plot. */
export class DensityImage {
  private readonly canvas = document.createElement("canvas");

  draw(pen: Pen, theme: Theme, axes: Axes, density: NonNullable<ShepardPart["density"]>): void {
    const { size, shades } = density;
    if (this.canvas.width !== size) this.canvas.width = this.canvas.height = size;
    const image = new ImageData(size, size);
    const { r, g, b } = rgb(theme.accent);
    for (let cell = 0, at = 0; cell < shades.length; cell++) {
      image.data[at++] = r;
      image.data[at++] = g;
      image.data[at++] = b;
      image.data[at++] = shades[cell];
    }
    this.canvas.getContext("2d")?.putImageData(image, 0, 0);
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
