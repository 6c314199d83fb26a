/** Puts each label on a side of its point where it covers nothing, or leaves it out. */

import type { Store } from "../../store";
import type { Theme } from "../../theme";
import { type Pen, writeText } from "../plot";
import type { Projection } from "./projection";

export type Box = [left: number, top: number, right: number, bottom: number];

const SIDES = [
  [1, 0],
  [-1, 0],
  [0, -1],
  [0, 1],
  [1, -1],
  [1, 1],
  [-1, -1],
  [-1, 1],
];
const HEIGHT = 12;
const LONGEST = 24;
/** With more points than this in sight, labels would hide the map. */
const MOST_NAMES = 90;
const MOST_ROW_NUMBERS = 30;

export function overlap(a: Box, b: Box): boolean {
  return a[0] < b[2] && b[0] < a[2] && a[1] < b[3] && b[1] < a[3];
}

export function shorten(label: string): string {
  const letters = [...label];
  return letters.length > LONGEST ? `${letters.slice(0, LONGEST - 1).join("")}…` : label;
}

export class Labels {
  /** A label keeps its side for as long as it can, so that a moving map does not flicker. */
  private readonly sides = new Map<number, number[]>();

  constructor(
    private readonly store: Store,
    private readonly projection: Projection,
  ) {}

  /** Returns the room that the points and their labels take. */
  draw(pen: Pen, theme: Theme, size: number[], radius: number, urgent: number[]): Box[] {
    const { x, y } = this.projection;
    const [width, height] = size;
    const most = this.store.scene.labels ? MOST_NAMES : MOST_ROW_NUMBERS;
    let visible: number[] = [];
    for (let i = 0; i < x.length && visible.length <= most; i++) {
      if (x[i] >= 0 && x[i] <= width && y[i] >= 0 && y[i] <= height) visible.push(i);
    }
    if (visible.length > most) visible = [];
    const r = radius - 1;
    const taken = visible.map((i): Box => [x[i] - r, y[i] - r, x[i] + r, y[i] + r]);
    const isFree = (box: Box) =>
      box[0] >= 0 &&
      box[1] >= 0 &&
      box[2] <= width &&
      box[3] <= height &&
      !taken.some((other) => overlap(box, other));

    pen.textAlign = "left";
    for (const i of new Set([...urgent, ...visible])) {
      const text = shorten(this.store.label(i));
      const length = pen.measureText(text).width;
      const boxOn = ([across, down]: number[]): Box => {
        const away = (radius + (urgent.includes(i) ? 5 : 2.5)) * (across && down ? 0.7 : 1);
        const left = x[i] + across * (away + length / 2) - length / 2;
        const top = y[i] + down * (away + HEIGHT / 2) - HEIGHT / 2;
        return [left - 1, top, left + length + 1, top + HEIGHT];
      };
      const side = [this.sides.get(i) ?? SIDES[0], ...SIDES].find((side) => isFree(boxOn(side)));
      if (!side) continue;
      const box = boxOn(side);
      this.sides.set(i, side);
      taken.push(box);
      writeText(pen, theme, text, [box[0] + 1, box[1] + HEIGHT / 2 + 0.5], theme.ink);
    }
    return taken;
  }
}
