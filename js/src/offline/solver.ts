/** One map's arrays in the kernels' memory, and the calls that `Relaxation` makes in Python. */

import type { Range } from "../link/messages.ts";
import type { Argument, Dtype, Kernels, NdArray } from "./module.ts";

/** Mirrors mdswidget/export/solver.py. With neither `planes` nor `made` it holds zeros. */
interface StoredArray {
  dtype: Dtype;
  shape: number[];
  /** The first byte of every item, then the second, and so on, which compresses better. */
  planes?: Uint8Array;
  /** Of an array of pairs: the kernel that fills it, and what goes before it in the call. */
  made?: [kernel: string, ...given: Stored[]];
}

/** "targets" stands for the dissimilarities, and "pairs" for them without their margins. */
type Stored = number | boolean | "targets" | "pairs" | StoredArray | Stored[];

export interface StoredSolver {
  /** The fitted objects. */
  rows: Int32Array;
  dimensions: number;
  /** Of the targets, which have `margin` zeros before and after. */
  unit: number;
  margin: number;
  observed: number;
  extent: Range;
  targets: StoredArray;
  /** Where the weights are in `objective`. */
  weightsAt: number;
  objective: Stored[];
  descent: Stored[];
  units: Stored[];
  constraints: Stored[];
  curve: StoredArray;
}

export type Coordinates = Float32Array | Float64Array;

export interface Placed {
  coordinates: Coordinates;
  /** Another array, even of the same points, is a new grip. */
  pinned: Int32Array;
}

export class Solver {
  readonly kernels: Kernels;
  readonly stored: StoredSolver;
  /** The arguments with which the kernels that list pairs begin. */
  readonly pairs: [rows: NdArray, targets: NdArray, weights: NdArray, unit: number];
  /** Of the map that was last read or stepped, as `curve.from_array` takes it. */
  readonly curve: NdArray<"f8">;
  private readonly targets: NdArray;
  private readonly objective: Argument[];
  private readonly descent: Argument;
  private readonly units: Argument;
  private readonly constraints: Argument;
  private readonly fitted: NdArray<"f8">;
  private readonly free: NdArray<"b1">;
  private placed: Partial<Placed> = {};
  private stress: number | null = null;

  /** Takes the place of any other solver in the kernels' memory. */
  constructor(kernels: Kernels, stored: StoredSolver) {
    kernels.freeAll();
    this.kernels = kernels;
    this.stored = stored;
    this.targets = this.loadArray(stored.targets);
    this.objective = stored.objective.map(this.load);
    this.descent = this.load(stored.descent);
    this.units = this.load(stored.units);
    this.constraints = this.load(stored.constraints);
    this.curve = this.loadArray(stored.curve) as NdArray<"f8">;
    const rows = kernels.zeros("i4", stored.rows.length);
    rows.values.set(stored.rows);
    const weights = this.objective[stored.weightsAt] as NdArray;
    this.pairs = [rows, this.bare(this.targets), this.bare(weights), stored.unit];
    this.fitted = kernels.zeros("f8", rows.size, stored.dimensions);
    this.free = kernels.zeros("b1", rows.size);
  }

  private bare(pairs: NdArray): NdArray {
    return pairs.size ? pairs.slice(this.stored.margin, pairs.size - this.stored.margin) : pairs;
  }

  private readonly load = (stored: Stored): Argument => {
    if (stored === "targets") return this.targets;
    if (stored === "pairs") return this.bare(this.targets);
    if (Array.isArray(stored)) return stored.map(this.load);
    return typeof stored === "object" ? this.loadArray(stored) : stored;
  };

  private loadArray({ dtype, shape, planes, made }: StoredArray): NdArray {
    const array = this.kernels.zeros(dtype, ...shape);
    if (planes) {
      const { bytes, size, itemSize } = array;
      for (let plane = 0; plane < itemSize; plane++)
        for (let i = 0; i < size; i++) bytes[i * itemSize + plane] = planes[plane * size + i];
    }
    if (made) {
      const [kernel, ...given] = made;
      this.kernels.briefly(() =>
        this.kernels.call(kernel, ...given.map(this.load), this.bare(array)),
      );
    }
    return array;
  }

  /** Has the descent go on from this map, unless it stands there already. */
  take({ coordinates, pinned }: Placed): void {
    const { kernels, descent, units, fitted, free, placed } = this;
    if (coordinates === placed.coordinates && pinned === placed.pinned) return;
    const { rows, dimensions: k } = this.stored;
    const { values } = fitted;
    for (let i = 0; i < values.length; i++)
      values[i] = coordinates[rows[(i / k) | 0] * k + (i % k)];
    if (pinned !== placed.pinned) {
      const held = new Set(pinned);
      free.values.set(rows.map((row) => Number(!held.has(row))));
      kernels.call("hold", descent, units, this.constraints, fitted, free);
    }
    kernels.call("restart", descent, units, fitted, false);
    this.placed = { coordinates, pinned };
    this.stress = null;
  }

  private descend(moves: number): boolean {
    return !!this.kernels.call("descend", this.descent, this.objective, this.constraints, moves);
  }

  private measure(): number {
    this.stress = this.kernels.call("read", this.objective, this.units, this.curve);
    return this.stress;
  }

  /** Kruskal's formula 1. It also brings `curve` up to date. */
  read(map: Placed): number {
    this.take(map);
    if (this.stress !== null) return this.stress;
    this.descend(0);
    return this.measure();
  }

  /** Works for about this long, or until the points have moved `mostSteps` times. */
  step(map: Placed, milliseconds: number, mostSteps: number) {
    const deadline = performance.now() + milliseconds;
    this.take(map);
    let [done, steps] = [false, 0];
    do done = this.descend(1);
    while (!done && ++steps < mostSteps && performance.now() < deadline);
    this.kernels.call("store", this.descent, this.units, this.fitted, this.free);
    this.measure();
    const { rows, dimensions: k } = this.stored;
    const [coordinates, { values }] = [new Float64Array(map.coordinates), this.fitted];
    for (let i = 0; i < values.length; i++)
      coordinates[rows[(i / k) | 0] * k + (i % k)] = values[i];
    this.placed.coordinates = coordinates;
    return { coordinates, done };
  }
}
