/** The pictures on a card: a map, and its Shepard diagram. */

import type { Colors } from "../overlays/types.ts";
import { pointColors, type Theme } from "../theme.ts";

export interface Card {
  name: string;
  title: string;
  /** count × 2, from −1 to 1. Null while the map is still to come. */
  points: Float32Array | null;
  figures: [name: string, value: string][];
  current: boolean;
  /** size × size shades from 0 to 255, from the bottom row up. */
  shepard: { size: number; shades: Uint8Array } | null;
  ringed: Int32Array | null;
}

const MOST_RINGS = 40;

/** A pen for which the canvas is 100 units across and down. */
function penOf(canvas: HTMLCanvasElement): CanvasRenderingContext2D {
  canvas.width = canvas.height = Math.ceil(150 * devicePixelRatio);
  const pen = canvas.getContext("2d") as CanvasRenderingContext2D;
  pen.scale(canvas.width / 100, canvas.height / 100);
  return pen;
}

export function drawMap(
  canvas: HTMLCanvasElement,
  theme: Theme,
  { points, ringed }: Card,
  colors: Colors | null,
): void {
  const pen = penOf(canvas);
  if (!points) return;
  const count = points.length / 2;
  const radius = Math.max(0.8, Math.min(2.4, 7 * count ** -0.3));
  const fills = pointColors(theme, colors);
  const circle = (i: number, size: number) => {
    pen.beginPath();
    pen.arc(50 + 44 * points[2 * i], 50 - 44 * points[2 * i + 1], size, 0, 2 * Math.PI);
  };
  for (let i = 0; i < count; i++) {
    pen.fillStyle = fills[1 + (colors?.codes[i] ?? 0)];
    circle(i, radius);
    pen.fill();
  }
  pen.strokeStyle = theme.ink;
  pen.lineWidth = 0.6;
  if (!ringed || ringed.length > MOST_RINGS) return;
  for (const i of ringed) {
    circle(i, radius + 1.2);
    pen.stroke();
  }
}

export function drawShepard(canvas: HTMLCanvasElement, theme: Theme, { shepard }: Card): void {
  if (!shepard) return;
  const pen = penOf(canvas);
  const cell = 88 / shepard.size;
  pen.fillStyle = theme.ink;
  for (const [at, shade] of shepard.shades.entries()) {
    if (!shade) continue;
    pen.globalAlpha = shade / 255;
    const [column, row] = [at % shepard.size, Math.floor(at / shepard.size)];
    pen.fillRect(6 + column * cell, 94 - (row + 1) * cell, cell, cell);
  }
  pen.globalAlpha = 0.6;
  pen.strokeStyle = theme.muted;
  pen.stroke(new Path2D("M6 6V94H94"));
}
