import { polygonContains } from "d3-polygon";
import type { Layer } from "../link/messages";
import { gap, type Spot } from "../plots/plot";
import { itemSpots, type Places } from "./items";

const REACH = 6;

function gapToSegment(spot: Spot, a: Spot, b: Spot): number {
  const [across, down] = [b[0] - a[0], b[1] - a[1]];
  const along = ((spot[0] - a[0]) * across + (spot[1] - a[1]) * down) / (across ** 2 + down ** 2);
  const share = Math.max(0, Math.min(1, along || 0));
  return gap(spot, [a[0] + share * across, a[1] + share * down]);
}

/** The clickable item nearest to a pixel, if any is within reach. */
export function markAt(layers: Iterable<[string, Layer]>, projection: Places, spot: Spot) {
  let found: { layer: string; name: string; item: number } | null = null;
  let least = REACH;
  for (const [layer, { marks }] of layers) {
    for (const mark of marks) {
      if (mark.name === null) continue;
      for (let item = 0; item < mark.starts.length - 1; item++) {
        const spots = itemSpots(mark, item, projection);
        const gaps = spots.map((from, i) => gapToSegment(spot, from, spots[i + 1] ?? from));
        const inside = mark.kind === "polygons" && spots.length && polygonContains(spots, spot);
        const distance = Math.min(inside ? REACH : Infinity, ...gaps);
        if (distance <= least) [found, least] = [{ layer, name: mark.name, item }, distance];
      }
    }
  }
  return found;
}
