/** Which pairs the pointer means. Among dots it is a hit test; in a density Python answers. */

import type { Pairs } from "../link/messages.ts";
import type { Store } from "../store.ts";

export interface SomePairs {
  pairs: Pairs;
  indices: number[];
}

function filter(pairs: Pairs, wanted: (i: number) => boolean = () => true): SomePairs {
  const indices: number[] = [];
  for (let i = 0; i < pairs.x.length; i++) if (wanted(i)) indices.push(i);
  return { pairs, indices };
}

/** The pairs of the point under the pointer, or else of the selection, as in `Lit`. */
export function litPairs(store: Store): { within: SomePairs; across: SomePairs | null } | null {
  const { parts, active, selected, hold } = store;
  const ofSelection = active === null || (hold !== null && hold.group.length > 1);
  const points = ofSelection ? selected : [active];
  if (!points.length) return null;
  const { lit, shepard } = parts;
  if (lit && lit.point === (points.length === 1 ? points[0] : null)) {
    return { within: filter(lit.within), across: lit.across && filter(lit.across) };
  }
  const dots = shepard?.dots;
  if (!dots) return null;
  const members = new Set(points);
  const ends = (i: number) =>
    Number(members.has(dots.first[i])) + Number(members.has(dots.second[i]));
  const one = filter(dots, (i) => ends(i) === 1);
  if (members.size === 1) return { within: one, across: null };
  return { within: filter(dots, (i) => ends(i) === 2), across: one };
}

/** `count` is how many there are, of which `indices` may be only some. */
export function brushedPairs({ parts, brush }: Store): (SomePairs & { count: number }) | null {
  if (!brush) return null;
  const dots = parts.shepard?.dots;
  if (!dots)
    return parts.brushed ? { ...filter(parts.brushed.pairs), count: parts.brushed.count } : null;
  const { x, y } = brush;
  const inside = filter(
    dots,
    (i) => dots.x[i] >= x[0] && dots.x[i] <= x[1] && dots.y[i] >= y[0] && dots.y[i] <= y[1],
  );
  return { ...inside, count: inside.indices.length };
}
