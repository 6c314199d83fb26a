/** The points themselves: outlines while they are few, and pixels set by hand when many. */

import { rgb } from "d3-color";
import { watchValues } from "../../dom.ts";
import { addSymbol, OUTLINES } from "../../overlays/symbols.ts";
import type { Encoding } from "../../overlays/types.ts";
import { pointColors, type Theme } from "../../theme.ts";
import type { Pen } from "../plot.ts";
import type { Projection } from "./projection.ts";

export interface PointStyle extends Encoding {
  radius: number;
  /** 1 for points that are drawn faintly, under the others; 2 for those that are not drawn. */
  faint: Uint8Array | null;
  /** Whether faint points lose their colours too. */
  grey: boolean;
}

export const MOST_OUTLINED = 700;
const FAINT = 0.22;
/** A point whose shape is missing is a dot of this share of its radius. */
const SHAPELESS = 0.5;

/** Shapes need a little more room than dots to be told apart. */
export function pointRadius(count: number, zoom: number, shaped = false): number {
  return Math.max(0.6, Math.min(4.5, (shaped ? 20 : 16) * (count / zoom) ** -0.28));
}

type Paint = (point: number, color: number, symbol: number, radius: number, faint: boolean) => void;

/** Calls `paint` for each point, with its place in `pointColors`. */
function forEachPoint(count: number, style: PointStyle, paint: Paint): void {
  const { colors, shapes, sizes, faint, grey } = style;
  for (const dim of faint ? [1, 0] : [0]) {
    for (let i = 0; i < count; i++) {
      if (faint && faint[i] !== dim) continue;
      const color = dim && grey ? 0 : colors ? colors.codes[i] + 1 : 1;
      const shape = shapes ? shapes.codes[i] : 0;
      const radius = style.radius * (sizes ? sizes.radii[i] : 1) * (shape < 0 ? SHAPELESS : 1);
      paint(i, color, shapes && shape >= 0 ? shapes.symbols[shape] : 0, radius, dim === 1);
    }
  }
}

export function drawOutlines(
  pen: Pen,
  theme: Theme,
  { x, y }: Projection,
  style: PointStyle,
): void {
  const fills = pointColors(theme, style.colors);
  pen.strokeStyle = theme.background;
  pen.lineWidth = 0.75;
  forEachPoint(x.length, style, (i, color, symbol, radius, faint) => {
    pen.globalAlpha = faint ? FAINT : 0.92;
    pen.fillStyle = fills[color];
    pen.beginPath();
    addSymbol(pen, symbol, x[i], y[i], radius);
    pen.fill();
    if (x.length <= 200) pen.stroke();
  });
  pen.globalAlpha = 1;
}

/** For each pixel that a symbol covers: its offsets across and down, and its cover up to 255. */
type Stamp = Int16Array;

/** Places within a pixel, and radii, are rounded to this many steps a pixel. */
const STEPS = 4;

function makeStamp(symbol: number, radius: number, right: number, lower: number): Stamp {
  const reach = Math.ceil(1.6 * radius) + 1;
  const side = 2 * reach + 1;
  const pen = new OffscreenCanvas(side, side).getContext("2d", {
    willReadFrequently: true,
  }) as OffscreenCanvasRenderingContext2D;
  addSymbol(pen, symbol, reach + right, reach + lower, radius);
  pen.fill();
  const { data } = pen.getImageData(0, 0, side, side);
  const covered = [...Array(side * side).keys()].filter((at) => data[4 * at + 3] > 24);
  const offsets = (at: number) => [(at % side) - reach, Math.floor(at / side) - reach];
  return Int16Array.from(covered.flatMap((at) => [...offsets(at), data[4 * at + 3]]));
}

const stamps: Stamp[] = [];

/** For a symbol whose centre is `right` and `lower` of a pixel into its own. */
function stampOf(symbol: number, radius: number, right: number, lower: number): Stamp {
  const size = (radius * STEPS + 0.5) | 0 || 1;
  const column = (right * STEPS) | 0;
  const row = (lower * STEPS) | 0;
  const key = ((size * OUTLINES.length + symbol) * STEPS + column) * STEPS + row;
  stamps[key] ??= makeStamp(symbol, size / STEPS, (column + 0.5) / STEPS, (row + 0.5) / STEPS);
  return stamps[key];
}

function toPixel(color: string): number {
  const { r, g, b } = rgb(color);
  return new Int32Array(Uint8Array.of(r, g, b, 255).buffer)[0];
}

/** Lays `share` 256ths of one pixel over another, two channels at a time. */
function blend(under: number, over: number, share: number): number {
  const rest = 256 - share;
  const even = Math.imul(under & 0xff00ff, rest) + Math.imul(over & 0xff00ff, share);
  const odd = Math.imul((under >> 8) & 0xff00ff, rest) + Math.imul((over >> 8) & 0xff00ff, share);
  return (((even + 0x800080) >> 8) & 0xff00ff) | ((odd + 0x800080) & 0xff00ff00);
}

export class Raster {
  private image = new ImageData(1, 1);
  private readonly hasChanged = watchValues();

  /** Covers the whole canvas, background included. */
  draw(pen: Pen, theme: Theme, projection: Projection, style: PointStyle): void {
    if (this.hasChanged([theme, projection.version, ...Object.values(style)])) {
      this.fill(pen, theme, projection, style);
    }
    pen.putImageData(this.image, 0, 0);
  }

  private fill(pen: Pen, theme: Theme, { x, y }: Projection, style: PointStyle): void {
    const { width, height } = pen.canvas;
    if (this.image.width !== width || this.image.height !== height) {
      this.image = new ImageData(width, height);
    }
    const pixels = new Int32Array(this.image.data.buffer);
    const ground = toPixel(theme.background);
    pixels.fill(ground);
    const fills = Int32Array.from(pointColors(theme, style.colors), toPixel);
    // Paler, since in a crowd translucent points would add up to their full colour.
    const faded = fills.map((fill) => blend(ground, fill, Math.round(256 * FAINT)));
    const ratio = pen.getTransform().a;
    // The denser the crowd, the smaller and fainter its points, so that its shape shows.
    const solid = Math.round(256 * Math.min(0.85, 0.55 * style.radius));
    forEachPoint(x.length, style, (i, color, symbol, radius, faint) => {
      const across = x[i] * ratio;
      const down = y[i] * ratio;
      const far = 2 * radius * ratio;
      if (!(across > -far && across < width + far && down > -far && down < height + far)) return;
      const left = Math.floor(across) | 0;
      const top = Math.floor(down) | 0;
      const stamp = stampOf(symbol, radius * ratio, across - left, down - top);
      const fill = (faint ? faded : fills)[color];
      for (let j = 0; j < stamp.length; j += 3) {
        const column = left + stamp[j];
        const row = top + stamp[j + 1];
        if (column < 0 || column >= width || row < 0 || row >= height) continue;
        const at = row * width + column;
        pixels[at] = blend(pixels[at], fill, (solid * stamp[j + 2]) >> 8);
      }
    });
  }
}
