import type { Mark } from "../link/messages";
import type { Projection } from "../plots/configuration/projection";
import type { Spot } from "../plots/plot";
import type { Theme } from "../theme.ts";
import type { Color } from "./types.ts";

/** What a plot must know for marks to be put on it. */
export type Places = Pick<Projection, "spot" | "offsetSpot">;

/** The pixels of one item of a mark. */
export function itemSpots(mark: Mark, item: number, projection: Places): Spot[] {
  const spots: Spot[] = [];
  for (let vertex = mark.starts[item]; vertex < mark.starts[item + 1]; vertex++) {
    const point = mark.points ? mark.points[vertex] : null;
    if (mark.offsets) spots.push(projection.offsetSpot(point, mark.offsets, vertex));
    else if (point !== null) spots.push(projection.spot(point));
  }
  return spots;
}

export function itemValue(values: Float32Array, item: number): number {
  return values[values.length === 1 ? 0 : item];
}

export function colorOf(theme: Theme, color: Color): string {
  return typeof color === "string" ? theme[color] : color[Number(theme.dark)];
}
