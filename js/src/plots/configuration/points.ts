/** The points themselves: circles while they are few, and pixels set by hand when many. */

import { rgb } from "d3-color";
import { watchValues } from "../../dom.ts";
import type { Theme } from "../../theme.ts";
import { addCircle, type Pen } from "../plot.ts";
import type { Projection } from "./projection.ts";

export interface PointStyle {
  radius: number;
  sizes: Float32Array | null;
  /** The index of each point's colour; negative where the value is missing. */
  codes: Int32Array | null;
  colors: string[];
  /** Non-zero for points that are drawn faintly. */
  faint: Uint8Array | null;
}

export const MOST_CIRCLES = 700;
const FAINT = 0.18;

export function pointRadius(count: number, zoom: number): number {
  return Math.max(0.6, Math.min(4.5, 16 * (count / zoom) ** -0.28));
}

export function drawCircles(pen: Pen, theme: Theme, { x, y }: Projection, style: PointStyle): void {
  pen.strokeStyle = theme.background;
  pen.lineWidth = 0.75;
  for (let i = 0; i < x.length; i++) {
    pen.globalAlpha = style.faint?.[i] ? FAINT : 0.92;
    pen.fillStyle = style.colors[style.codes?.[i] ?? 0] ?? theme.muted;
    pen.beginPath();
    addCircle(pen, x[i], y[i], style.radius * (style.sizes?.[i] ?? 1));
    pen.fill();
    if (x.length <= 200) pen.stroke();
  }
  pen.globalAlpha = 1;
}

export class Raster {
  private image = new ImageData(1, 1);
  private readonly hasChanged = watchValues();

  /** Covers the whole canvas, background included. */
  draw(pen: Pen, theme: Theme, projection: Projection, style: PointStyle, inputs: unknown[]): void {
    if (this.hasChanged([theme, projection.version, ...inputs])) {
      this.fill(pen, theme, projection, style);
    }
    pen.putImageData(this.image, 0, 0);
  }

  private fill(pen: Pen, theme: Theme, { x, y }: Projection, style: PointStyle): void {
    const { width, height } = pen.canvas;
    if (this.image.width !== width || this.image.height !== height) {
      this.image = new ImageData(width, height);
    }
    const bytes = new Uint8Array(this.image.data.buffer);
    const ground = rgb(theme.background);
    bytes.set([ground.r, ground.g, ground.b, 255]);
    const pixels = new Uint32Array(bytes.buffer);
    pixels.fill(pixels[0]);
    const colors = [theme.muted, ...style.colors].map((color) => rgb(color));
    const ratio = pen.getTransform().a;
    const { radius, sizes, codes, faint } = style;
    // The denser the crowd, the smaller and fainter its points, so that its shape shows.
    const solid = Math.min(0.85, 0.55 * radius);
    for (let i = 0; i < x.length; i++) {
      const { r, g, b } = colors[codes ? codes[i] + 1 : 1];
      const opacity = faint?.[i] ? solid * FAINT : solid;
      const edge = radius * (sizes ? sizes[i] : 1) * ratio + 0.5;
      const across = x[i] * ratio - 0.5;
      const down = y[i] * ratio - 0.5;
      const left = Math.max(0, Math.ceil(across - edge));
      const right = Math.min(width - 1, across + edge);
      const bottom = Math.min(height - 1, down + edge);
      for (let row = Math.max(0, Math.ceil(down - edge)); row <= bottom; row++) {
        for (let column = left; column <= right; column++) {
          const cover = edge - Math.sqrt((column - across) ** 2 + (row - down) ** 2);
          if (cover <= 0) continue;
          const share = opacity * Math.min(1, cover);
          const at = 4 * (row * width + column);
          bytes[at] += (r - bytes[at]) * share + 0.5;
          bytes[at + 1] += (g - bytes[at + 1]) * share + 0.5;
          bytes[at + 2] += (b - bytes[at + 2]) * share + 0.5;
        }
      }
    }
  }
}
