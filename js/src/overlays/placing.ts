/** Finds room for labels, each beside its anchor, inside the plot and clear of the others. */

import type { Spot } from "./items.ts";

export type Box = [left: number, top: number, right: number, bottom: number];

export interface Label {
  /** The same from one frame to the next. */
  id: string;
  anchor: Spot;
  width: number;
  /** Pixels to leave round the anchor. With none, the label may lie on it. */
  gap: number;
  /** The direction that it prefers, as for an arrow's tip. */
  away?: Spot;
  /** Whether it must be shown, if need be over points or farther off. */
  needed: boolean;
}

export interface Placed {
  box: Box;
  /** Whether it is so far from its anchor that a line should tie them. */
  far: boolean;
}

export const HEIGHT = 12;
const SIDES: Spot[] = [
  [1, 0],
  [-1, 0],
  [0, -1],
  [0, 1],
  [1, -1],
  [1, 1],
  [-1, -1],
  [-1, 1],
];
const FARTHER = [0, 10, 22, 36, 52];
const CELL = 48;

export function overlap(a: Box, b: Box): boolean {
  return a[0] < b[2] && b[0] < a[2] && a[1] < b[3] && b[1] < a[3];
}

/** Boxes, listed by the cells of a grid, so that a test looks only at those nearby. */
class Boxes {
  private readonly cells = new Map<number, Box[]>();

  private some(box: Box, test: (cell: number) => boolean): boolean {
    const [left, top, right, bottom] = box.map((at) => Math.floor(at / CELL));
    for (let column = left; column <= right; column++) {
      for (let row = top; row <= bottom; row++) if (test(1000 * row + column)) return true;
    }
    return false;
  }

  add(box: Box): void {
    this.some(box, (cell) => !this.cells.set(cell, [...(this.cells.get(cell) ?? []), box]));
  }

  meets(box: Box): boolean {
    return this.some(box, (cell) => this.cells.get(cell)?.some((b) => overlap(box, b)) ?? false);
  }
}

function places({ anchor: [x, y], width, gap, away, needed }: Label, room: number): Placed[] {
  const lean = (side: Spot) =>
    away ? (side[0] * away[0] + side[1] * away[1]) / Math.hypot(...side) : 0;
  const sides = away ? SIDES.toSorted((a, b) => lean(b) - lean(a)) : SIDES;
  const on = ([across, down]: Spot, more: number): Placed => {
    const reach = ((gap || 5) + more) * (across && down ? 0.7 : 1);
    const wanted = x + across * (reach + width / 2) - width / 2;
    // Above or below its anchor, a label slides in from the edge of the plot.
    const left = across ? wanted : Math.max(1, Math.min(wanted, room - width - 1));
    const top = y + down * (reach + HEIGHT / 2) - HEIGHT / 2;
    return { box: [left - 1, top, left + width + 1, top + HEIGHT], far: more > 0 };
  };
  const rings = FARTHER.slice(0, needed ? undefined : gap ? 1 : 3);
  const beside = rings.flatMap((more) => sides.map((side) => on(side, more)));
  return gap ? beside : [on([0, 0], 0), ...beside];
}

export class Placer {
  /** A label keeps its place for as long as it can, so that a moving map does not flicker. */
  private last = new Map<string, number>();

  /**
   * Earlier labels have first choice, and one that finds no room gets null. No label covers
   * another or a `blocked` box; only a needed or a centred one covers the `crowded` ones.
   */
  place(labels: Label[], [width, height]: number[], blocked: Box[], crowded: Box[]) {
    const [hard, soft] = [new Boxes(), new Boxes()];
    for (const box of blocked) hard.add(box);
    for (const box of crowded) soft.add(box);
    const fits = ({ box }: Placed) =>
      box[0] >= 0 && box[1] >= 0 && box[2] <= width && box[3] <= height && !hard.meets(box);
    const last = this.last;
    this.last = new Map();
    return labels.map((label): Placed | null => {
      const [x, y] = label.anchor;
      if (!(x >= 0 && x <= width && y >= 0 && y <= height)) return null;
      const options = places(label, width);
      const before = options[last.get(label.id) ?? 0];
      const order = before && !before.far && !label.away ? [before, ...options] : options;
      const isClear = (place: Placed) => fits(place) && !soft.meets(place.box);
      const found =
        order.slice(0, 1 + 2 * SIDES.length).find(isClear) ??
        (label.needed || !label.gap ? order.find(fits) : undefined);
      if (!found) return null;
      this.last.set(label.id, options.indexOf(found));
      hard.add(found.box);
      return found;
    });
  }
}
