/** The clickable mark under the pointer. */

import { type Places, type Spot, vertexSpot } from "./items.ts";
import type { Layer, Mark } from "./types.ts";

export type Hit = { layer: string; name: string; item: number };

const REACH = 6;

function gapToSegment([x, y]: Spot, a: Spot, b: Spot): number {
  const [across, down] = [b[0] - a[0], b[1] - a[1]];
  const along = ((x - a[0]) * across + (y - a[1]) * down) / (across ** 2 + down ** 2);
  const share = Math.max(0, Math.min(1, along || 0));
  return Math.sqrt((a[0] + share * across - x) ** 2 + (a[1] + share * down - y) ** 2);
}

function gapToItem(mark: Mark, item: number, places: Places, spot: Spot): number {
  const [first, end] = [mark.starts[item], mark.starts[item + 1]];
  let [least, from] = [Infinity, vertexSpot(mark, first, places)];
  for (let vertex = Math.min(first + 1, end - 1); vertex < end; vertex++) {
    const to = vertexSpot(mark, vertex, places);
    [least, from] = [Math.min(least, gapToSegment(spot, from, to)), to];
  }
  return least;
}

/** The nearest item within reach. A bold one is hit from its edge, and so before thin ones. */
export function markAt(layers: Iterable<[string, Layer]>, places: Places, spot: Spot): Hit | null {
  let found: Hit | null = null;
  let least = REACH;
  for (const [layer, { marks }] of layers) {
    for (const mark of marks) {
      if (mark.name === null) continue;
      for (let item = 0; item < mark.starts.length - 1; item++) {
        const distance = gapToItem(mark, item, places, spot) - mark.weight[0];
        if (distance <= least) [found, least] = [{ layer, name: mark.name, item }, distance];
      }
    }
  }
  return found;
}

/** The item alone, in bold, to show what a click would act on. */
export function highlighted(layers: Map<string, Layer>, hit: Hit | null): Layer[] {
  const layer = hit && layers.get(hit.layer);
  const mark = layer?.marks.find(({ name }) => name === hit?.name);
  if (!hit || !layer || !mark || hit.item + 1 >= mark.starts.length) return [];
  const starts = mark.starts.slice(hit.item, hit.item + 2);
  const look = { weight: Float32Array.of(3), opacity: Float32Array.of(1), over: true };
  return [{ ...layer, marks: [{ ...mark, ...look, starts, color: "highlight", texts: null }] }];
}
