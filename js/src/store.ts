/** What every view of one widget shows: Python's last word, and the pointer's since then. */

import { FrameLoop, type Receiver, type Traffic } from "./link/loop.ts";
import type { Backend, Frame, Layer, Parts, Region, Scene, Status } from "./link/messages.ts";
import { multiply } from "./plots/configuration/turning.ts";

export interface Pair {
  first: number;
  second: number;
  x: number;
  y: number;
}

export interface Hold {
  point: number;
  /** The point, or the selection that it belongs to. */
  group: ArrayLike<number> & Iterable<number>;
  position: number[];
}

export class Store implements Receiver {
  readonly loop: FrameLoop;
  scene!: Scene;
  parts: Partial<Parts> = {};
  layers = new Map<string, Layer>();
  traffic: Traffic = "rest";
  hovered: number | null = null;
  /** The hovered dot of the Shepard diagram, or the region searched for one in a density. */
  pointedAt: number | Region | null = null;
  brush: Region | null = null;
  hold: Hold | null = null;
  /** A turn in the making, which follows those that Python has yet to confirm. */
  turning: number[] | null = null;
  private turns: number[][] = [];
  private serial = -1;
  private readonly listeners = new Set<() => void>();

  constructor(backend: Backend) {
    this.loop = new FrameLoop(backend, this);
    this.loop.start();
  }

  subscribe(listener: () => void): () => void {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  }

  private changed(): void {
    for (const listener of this.listeners) listener();
  }

  setScene(scene: Scene): void {
    this.scene = scene;
    this.changed();
  }

  setFrame({ serial, parts, layers }: Frame): void {
    // The saved copy of a settled frame may be overtaken by later messages.
    if (serial <= this.serial) return;
    this.serial = serial;
    const { map, shepard } = this.parts;
    if (parts.map && parts.map.dimensions !== map?.dimensions) this.turns = [];
    this.parts = { ...this.parts, ...parts };
    const before = this.layers;
    this.layers = new Map();
    for (const [name, changed] of Object.entries(layers)) {
      const layer = changed ?? before.get(name);
      if (layer) this.layers.set(name, layer);
    }
    // A brush means nothing once the dissimilarities are others.
    const otherAxis = parts.shepard && String(parts.shepard.x) !== String(shepard?.x);
    if (this.brush && otherAxis) this.setBrush(null);
    this.changed();
  }

  setStatus(status: Status): void {
    this.parts.status = status;
    this.traffic = "busy";
    this.changed();
  }

  setTraffic(traffic: Traffic): void {
    if (traffic === this.traffic) return;
    this.traffic = traffic;
    this.changed();
  }

  label(point: number): string {
    return this.scene.labels?.[point] ?? String(point);
  }

  get selected(): Int32Array {
    return this.parts.selected ?? new Int32Array();
  }

  /** The point whose pairs are lit. */
  get active(): number | null {
    return this.hold?.point ?? this.hovered;
  }

  get pair(): Pair | null {
    if (this.pointedAt === null) return null;
    const [pairs, i] =
      typeof this.pointedAt === "number"
        ? [this.parts.shepard?.dots, this.pointedAt]
        : [this.parts.probed, 0];
    if (!pairs || i >= pairs.x.length) return null;
    return { first: pairs.first[i], second: pairs.second[i], x: pairs.x[i], y: pairs.y[i] };
  }

  get view(): number[] {
    const turns = this.turning ? [...this.turns, this.turning] : this.turns;
    return turns.reduce(multiply, this.parts.map?.view ?? []);
  }

  hover(point: number | null): void {
    if (point === this.hovered) return;
    this.hovered = point;
    this.loop.send({ type: "hover", point });
    this.changed();
  }

  pointAt(target: number | Region | null): void {
    if (target === this.pointedAt) return;
    this.pointedAt = target;
    if (target !== null && typeof target === "object") {
      this.loop.send({ type: "probe", region: target });
    } else {
      const { pair } = this;
      this.loop.send({ type: "pair", pair: pair && [pair.first, pair.second] });
    }
    this.changed();
  }

  setBrush(region: Region | null): void {
    this.brush = region;
    this.loop.send({ type: "brush", region });
    this.changed();
  }

  select(points: Iterable<number>): void {
    this.parts.selected = Int32Array.from(new Set(points));
    this.loop.send({ type: "select", points: this.parts.selected });
    this.changed();
  }

  drag(point: number, position: number[]): void {
    const group = this.selected.includes(point) ? this.selected : [point];
    this.hold = { point, group, position };
    this.loop.send({ type: "hold", point, position });
    this.changed();
  }

  /** The points stay where they were dropped until a frame has them there. */
  drop(): void {
    const dropped = this.hold;
    this.loop.send({ type: "drop" }, () => {
      if (this.hold === dropped) this.hold = null;
      this.changed();
    });
  }

  previewTurn(matrix: number[]): void {
    this.turning = matrix;
    this.changed();
  }

  turn(matrix: number[]): void {
    this.turning = null;
    this.turns.push(matrix);
    this.loop.send({ type: "turn", matrix }, () => {
      this.turns = this.turns.filter((turn) => turn !== matrix);
      this.changed();
    });
    this.changed();
  }
}
