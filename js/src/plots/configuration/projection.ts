/** From map coordinates to pixels: the plane of view, the glide to new places, and the zoom. */

import { type ZoomTransform, zoomIdentity } from "d3-zoom";
import { watchValues } from "../../dom.ts";
import type { MapPart } from "../../link/messages.ts";
import { framedSpots, type Places } from "../../overlays/items.ts";
import type { Store } from "../../store.ts";
import type { Spot } from "../plot.ts";

/** Time constants in milliseconds: a new map morphs, and a moving one is merely smoothed. */
const MORPH = 110;
const SMOOTH = 25;
const PADDING = 30;
/** More points than this take too long to paint for smoothing to be worth it. */
const MOST_SMOOTHED = 20_000;

type Source = Pick<Store, "hold" | "turning" | "view" | "layers">;

export class Projection {
  /** Where each point is drawn. */
  x = new Float32Array();
  y = new Float32Array();
  zoom: ZoomTransform = zoomIdentity;
  /** Pixels for a unit of the map. The same on both axes, always. */
  scale = 1;
  /** Rises whenever more has moved than a single held point. */
  version = 0;
  private readonly hasChanged = watchValues();
  private origin: Spot = [0, 0];
  private view: number[] = [];
  /** Points in the plane of view, and the middle and size of the framing: now, and bound for. */
  private shown = new Float64Array();
  private goal = new Float64Array();
  private framing = [0, 0, 1];
  private goalFraming = [0, 0, 1];
  private epoch = -1;
  private size = "";
  private following = true;
  private morphing = false;
  private lastTime: number | null = null;
  private readonly store: Source;

  constructor(store: Source) {
    this.store = store;
  }

  /** Frame the whole map again, and go on doing so as it moves. */
  follow(): void {
    this.following = this.morphing = true;
  }

  /** Brings the pixels up to date. True if they are still gliding, which with `calm` they never do. */
  advance(map: MapPart, width: number, height: number, calm: boolean, now: number): boolean {
    const { hold, turning } = this.store;
    const count = map.coordinates.length / map.dimensions;
    const resized = this.size !== `${count} ${width} ${height}`;
    this.size = `${count} ${width} ${height}`;
    if (this.x.length !== count) {
      [this.x, this.y] = [new Float32Array(count), new Float32Array(count)];
      [this.shown, this.goal] = [new Float64Array(2 * count), new Float64Array(2 * count)];
    }
    if (map.epoch !== this.epoch || resized) this.follow();
    this.epoch = map.epoch;
    // The ground must not shift under a held point.
    if (hold) this.following = this.morphing = false;
    this.aim(map, count);
    if (!hold) this.frame(count, width, height);

    const elapsed = now - (this.lastTime ?? now - 16);
    const eased = 1 - Math.exp(-elapsed / (this.morphing ? MORPH : SMOOTH));
    const abrupt = resized || calm || (count > MOST_SMOOTHED && !this.morphing);
    const share = abrupt ? 1 : eased;
    const moving = this.glide(turning ? 1 : share, share, Math.max(width, height));
    const carried = hold && hold.group.length > 1 ? hold : hold?.point;
    const inputs = [map, String(this.view), this.zoom, String(this.framing), carried];
    if (this.hasChanged(inputs) || moving || this.lastTime !== null) this.version++;
    this.lastTime = moving ? now : null;
    this.morphing &&= moving;
    this.place(count, width, height);
    return moving;
  }

  private aim({ coordinates, dimensions }: MapPart, count: number): void {
    const { goal, shown } = this;
    const { hold, view } = this.store;
    this.view = view;
    goal.fill(0);
    for (let axis = 0; axis < dimensions; axis++) {
      const [across, up] = [view[3 * axis], view[3 * axis + 1]];
      for (let i = 0; i < count; i++) {
        const value = coordinates[i * dimensions + axis];
        goal[2 * i] += value * across;
        goal[2 * i + 1] += value * up;
      }
    }
    if (hold?.position.length !== dimensions) return;
    const shift = this.flatten(hold.position, 0).map((to, a) => to - goal[2 * hold.point + a]);
    for (const i of hold.group) {
      for (const a of [0, 1]) shown[2 * i + a] = goal[2 * i + a] += shift[a];
    }
  }

  /** Where points and marks are bound for, in the plane of view. */
  private get goals(): Places {
    const spot = (point: number): Spot => [this.goal[2 * point], this.goal[2 * point + 1]];
    return {
      spot,
      offsetSpot: (point, rows, row) => {
        const [[x, y], [across, up]] = [
          point === null ? [0, 0] : spot(point),
          this.flatten(rows, row),
        ];
        return [x + across, y + up];
      },
    };
  }

  private frame(count: number, width: number, height: number): void {
    let [left, right, low, high] = [Infinity, -Infinity, Infinity, -Infinity];
    const { goal } = this;
    const include = (x: number, y: number) => {
      left = Math.min(left, x);
      right = Math.max(right, x);
      low = Math.min(low, y);
      high = Math.max(high, y);
    };
    for (let i = 0; i < count; i++) include(goal[2 * i], goal[2 * i + 1]);
    for (const spot of framedSpots(this.store.layers.values(), this.goals)) include(...spot);
    const [x, y, unit] = this.goalFraming;
    const spills =
      Math.max(right - x, x - left) > (unit * width) / 2 ||
      Math.max(high - y, y - low) > (unit * height) / 2;
    if (!this.following && !(spills && this.zoom.k === 1)) return;
    const room = [width, height].map((size) => Math.max(size - 2 * PADDING, size / 2));
    const fitted = Math.max((right - left) / room[0], (high - low) / room[1]);
    this.goalFraming = [(left + right) / 2, (low + high) / 2, fitted || 1];
  }

  private glide(share: number, framingShare: number, extent: number): boolean {
    const { shown, goal, framing, goalFraming } = this;
    let farthest = 0;
    for (let i = 0; i < shown.length; i++) {
      shown[i] += (goal[i] - shown[i]) * share;
      farthest = Math.max(farthest, Math.abs(goal[i] - shown[i]));
    }
    for (const [i, reach] of [1, 1, extent].entries()) {
      framing[i] += (goalFraming[i] - framing[i]) * framingShare;
      farthest = Math.max(farthest, Math.abs(goalFraming[i] - framing[i]) * reach);
    }
    if ((farthest / goalFraming[2]) * this.zoom.k > 0.3) return true;
    shown.set(goal);
    this.framing = [...goalFraming];
    return false;
  }

  private place(count: number, width: number, height: number): void {
    const [x, y, unit] = this.framing;
    const scale = this.zoom.k / unit;
    const [left, top] = this.zoom.apply([width / 2 - x / unit, height / 2 + y / unit]);
    for (let i = 0; i < count; i++) {
      this.x[i] = left + this.shown[2 * i] * scale;
      this.y[i] = top - this.shown[2 * i + 1] * scale;
    }
    [this.scale, this.origin] = [scale, [left, top]];
  }

  /** One row of map coordinates, as seen in the plane of view. */
  private flatten(rows: ArrayLike<number>, row: number): Spot {
    const dimensions = this.view.length / 3;
    const flat: Spot = [0, 0];
    for (let axis = 0; axis < dimensions; axis++) {
      flat[0] += rows[row * dimensions + axis] * this.view[3 * axis];
      flat[1] += rows[row * dimensions + axis] * this.view[3 * axis + 1];
    }
    return flat;
  }

  spot(point: number): Spot {
    return [this.x[point], this.y[point]];
  }

  /** The pixel that lies one row of map coordinates away from a point, or from the origin. */
  offsetSpot(point: number | null, rows: ArrayLike<number>, row: number): Spot {
    const [x, y] = point === null ? this.origin : this.spot(point);
    const [across, up] = this.flatten(rows, row);
    return [x + across * this.scale, y - up * this.scale];
  }

  /** The coordinates that put a point on this pixel and leave its depth as it is. */
  positionAt(point: number, spot: Spot, { coordinates, dimensions }: MapPart): number[] {
    const [x, y] = this.offsetSpot(null, coordinates, point);
    const [across, up] = [(spot[0] - x) / this.scale, (y - spot[1]) / this.scale];
    return Array.from(
      coordinates.subarray(point * dimensions, (point + 1) * dimensions),
      (value, axis) => value + across * this.view[3 * axis] + up * this.view[3 * axis + 1],
    );
  }
}
