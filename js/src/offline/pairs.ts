/** The Shepard diagram and the springs of a page's map, from the kernels. */

import type { Curve, Pairs, ShepardPart } from "../link/messages.ts";
import type { NdArray } from "./module.ts";
import type { Coordinates, Solver } from "./solver.ts";

/** As in mdswidget/display/shepard.py. */
const MOST_DOTS = 3000;
const SAMPLE_SIZE = 50_000;
const CELLS = 160;
const MOST_CURVE_STEPS = 300;

export interface Springs {
  point: number;
  others: Int32Array;
  /** Positive where a pair is too long. */
  forces: Float64Array;
  pull: Float64Array;
}

interface Listed {
  first: NdArray<"i4">;
  second: NdArray<"i4">;
  x: NdArray<"f8">;
  y: NdArray<"f8">;
}

const copied = ({ first, second, x, y }: Listed): Pairs => ({
  first: first.values.slice(),
  second: second.values.slice(),
  x: x.values.slice(),
  y: y.values.slice(),
});

/** Its arrays are in the kernels' memory, so it must be used within `kernels.briefly`. */
class Measurer {
  readonly coordinates: NdArray<"f8">;
  private readonly solver: Solver;
  private readonly unit: number;

  constructor(solver: Solver, coordinates: Coordinates) {
    const k = solver.stored.dimensions;
    this.solver = solver;
    this.coordinates = solver.kernels.zeros("f8", coordinates.length / k, k);
    this.coordinates.values.set(coordinates);
    this.unit = largest(coordinates.map(Math.abs)) || 1;
  }

  /** Calls a kernel that lists at most `room` pairs, and adds their distances. */
  private list(kernel: string, room: number, which: number | number[], ...more: NdArray[]): Listed {
    const { kernels, pairs } = this.solver;
    const lists = (["i4", "i4", "f8"] as const).map((dtype) => kernels.zeros(dtype, room));
    const count = kernels.call(kernel, ...pairs, which, lists, ...more);
    const [first, second, x] = lists.map((list) => list.slice(0, count));
    const y = kernels.zeros("f8", count);
    kernels.call("pair_distances", this.coordinates, first, second, this.unit, y);
    return { first, second, x, y } as Listed;
  }

  /** Evenly spaced, and all of them if they are no more than `most`. */
  sample(most: number): Listed {
    const { pairs, stored } = this.solver;
    const step = Math.ceil(stored.observed / most);
    return this.list("list_pairs", most, [0, pairs[1].size, step]);
  }

  forEachStretch(use: (listed: Listed) => void): void {
    const { kernels, pairs } = this.solver;
    for (let begin = 0; begin < pairs[1].size; begin += SAMPLE_SIZE) {
      const range = [begin, begin + SAMPLE_SIZE, 1];
      kernels.briefly(() => use(this.list("list_pairs", SAMPLE_SIZE, range)));
    }
  }

  /** None for a point that is left out. */
  partners(point: number): Listed & { weights: NdArray } {
    const { kernels, stored } = this.solver;
    const [place, weights] = [stored.rows.indexOf(point), kernels.zeros("f8", stored.rows.length)];
    const listed =
      place < 0
        ? this.list("list_pairs", 0, [0, 0, 1])
        : this.list("list_partners", weights.size, place, weights);
    return { ...listed, weights: weights.slice(0, listed.x.size) };
  }
}

function largest(values: Coordinates): number {
  let most = 0;
  for (let i = 0; i < values.length; i++) if (values[i] > most) most = values[i];
  return most;
}

function measuring<T>(solver: Solver, coordinates: Coordinates, use: (pairs: Measurer) => T): T {
  return solver.kernels.briefly(() => use(new Measurer(solver, coordinates)));
}

/** The corners of the line or the steps that the solver last fitted. */
function curveOf({ curve, stored: { extent } }: Solver): Curve {
  const { values } = curve;
  const [count, offset, slope] = values;
  const [x, y]: number[][] = [[], []];
  if (!count) {
    x.push(offset ? extent[0] : 0, extent[1]);
    y.push(...x.map((at) => offset + slope * at));
  }
  for (let step = 0; step < count; step += Math.ceil(count / MOST_CURVE_STEPS)) {
    x.push(values[3 * step + 1], values[3 * step + 2]);
    y.push(values[3 * step + 3], values[3 * step + 3]);
  }
  return { x: Float64Array.from(x), y: Float64Array.from(y) };
}

/** `last` gives the titles and axes. The solver must have read these coordinates. */
export function shepardOf(
  solver: Solver,
  coordinates: Coordinates,
  last: ShepardPart,
  moving: boolean,
): ShepardPart {
  const { kernels, stored } = solver;
  const dense = stored.observed > MOST_DOTS;
  const sampled = moving && stored.observed > SAMPLE_SIZE;
  const total = `${stored.observed.toLocaleString("en")} pair${stored.observed === 1 ? "" : "s"}`;
  return measuring(solver, coordinates, (pairs) => {
    const dots = copied(pairs.sample(MOST_DOTS));
    const sample = dense ? pairs.sample(SAMPLE_SIZE) : null;
    const counts = kernels.zeros("i4", CELLS, CELLS);
    const shades = kernels.zeros("u1", counts.size);
    let [top, longest] = [last.y[1], largest(sample?.y.values ?? dots.y)];
    const count = ({ x, y }: Listed) => {
      kernels.call("fill_cells", x, y, ...last.x, 0, top, counts);
      longest = Math.max(longest, largest(y.values));
    };
    // A second turn is needed only if a pair that is not in the sample lies above the top.
    do {
      // The axis leaves room to spare while the map moves, so that it seldom jumps.
      if (longest > top || top > longest * (moving ? 1.7 : 1.2))
        top = longest * (moving ? 1.15 : 1.05) || 1;
      counts.values.fill(0);
      if (sample && sampled) count(sample);
      else if (sample) pairs.forEachStretch(count);
    } while (longest > top);
    kernels.call("fill_shades", counts.slice(0, counts.size), shades);
    return {
      ...last,
      y: [0, top],
      caption: sampled ? `a sample of ${total}` : total,
      curve: curveOf(solver),
      dots,
      density: dense ? { size: CELLS, shades: shades.values.slice() } : null,
    };
  });
}

export function pairsOf(solver: Solver, coordinates: Coordinates, point: number): Pairs {
  return measuring(solver, coordinates, (pairs) => copied(pairs.partners(point)));
}

/** `stress` is what the solver read of these coordinates. */
export function springsOf(
  solver: Solver,
  coordinates: Coordinates,
  stress: number,
  point: number,
): Springs {
  const { kernels, curve, stored } = solver;
  return measuring(solver, coordinates, (pairs) => {
    const { second, x, y, weights } = pairs.partners(point);
    const [disparities, slack, forces] = [0, 1, 2].map(() => kernels.zeros("f8", x.size));
    const pull = kernels.zeros("f8", stored.dimensions);
    kernels.call("fill_disparities", curve, x, y, disparities);
    const given = [pairs.coordinates, point, second, weights, disparities, stress];
    kernels.call("spring_forces", ...given, slack, forces, pull);
    const others = second.values.slice();
    return { point, others, forces: forces.values.slice(), pull: pull.values.slice() };
  });
}
