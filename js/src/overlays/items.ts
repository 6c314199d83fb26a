import type { Theme } from "../theme.ts";
import type { Color, Layer, Mark } from "./types.ts";

export type Spot = [x: number, y: number];

/** What a plot must know for marks to be put on it. */
export interface Places {
  spot(point: number): Spot;
  offsetSpot(point: number | null, rows: ArrayLike<number>, row: number): Spot;
}

export function vertexSpot({ points, offsets }: Mark, vertex: number, places: Places): Spot {
  const point = points ? points[vertex] : null;
  return offsets ? places.offsetSpot(point, offsets, vertex) : places.spot(point ?? 0);
}

/** The pixels of one item of a mark. */
export function itemSpots(mark: Mark, item: number, places: Places): Spot[] {
  const spots: Spot[] = [];
  for (let vertex = mark.starts[item]; vertex < mark.starts[item + 1]; vertex++) {
    spots.push(vertexSpot(mark, vertex, places));
  }
  return spots;
}

export function itemValue(values: Float32Array, item: number): number {
  return values[values.length === 1 ? 0 : item];
}

export function colorOf(theme: Theme, color: Color): string {
  return typeof color === "string" ? theme[color] : color[Number(theme.dark)];
}

/** The vertices that a view of the whole map must hold, as `places` puts them. */
export function framedSpots(layers: Iterable<Layer>, places: Places): Spot[] {
  const marks = [...layers].flatMap((layer) => layer.marks.filter((mark) => mark.framed));
  return marks.flatMap((mark) =>
    Array.from({ length: mark.starts.at(-1) ?? 0 }, (_, at) => vertexSpot(mark, at, places)),
  );
}
