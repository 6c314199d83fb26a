/** Which pairs the pointer means. Among dots it is a hit test; in a density Python answers. */

import type { Pairs } from "../link/messages.ts";
import type { Store } from "../store.ts";

export interface Chosen {
  pairs: Pairs;
  indices: number[];
  /** How many there are, of which `indices` may be only some. */
  count: number;
}

function choose(pairs: Pairs, wanted: (i: number) => boolean, count?: number): Chosen {
  const indices: number[] = [];
  for (let i = 0; i < pairs.x.length; i++) if (wanted(i)) indices.push(i);
  return { pairs, indices, count: count ?? indices.length };
}

export function litPairs({ parts, active }: Store): Chosen | null {
  const pairs = parts.shepard?.dots ?? parts.lit;
  if (!pairs || active === null) return null;
  return choose(pairs, (i) => pairs.first[i] === active || pairs.second[i] === active);
}

export function brushedPairs({ parts, brush }: Store): Chosen | null {
  if (!brush) return null;
  const dots = parts.shepard?.dots;
  if (!dots)
    return parts.brushed ? choose(parts.brushed.pairs, () => true, parts.brushed.count) : null;
  const { x, y } = brush;
  return choose(
    dots,
    (i) => dots.x[i] >= x[0] && dots.x[i] <= x[1] && dots.y[i] >= y[0] && dots.y[i] <= y[1],
  );
}
