/** What every view of one widget shows: the backend's last word, and the user's since then. */

import { FrameLoop, type Receiver, type Traffic } from "./link/loop.ts";
import type {
  Backend,
  Frame,
  Input,
  Layer,
  Pairs,
  Parts,
  PictureFile,
  Region,
  Scene,
  Status,
} from "./link/messages.ts";
import type { Encoding } from "./overlays/types.ts";
import { multiply } from "./plots/configuration/turning.ts";

const GONE = "The kernel that made this map has stopped: run the cell again.";
const NONE = new Int32Array();
const MOST_PICTURES = 5000;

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

function pairAt(pairs: Pairs | null | undefined, i: number): Pair | null {
  if (!pairs || i < 0 || i >= pairs.x.length) return null;
  return { first: pairs.first[i], second: pairs.second[i], x: pairs.x[i], y: pairs.y[i] };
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
  /** Points to bring into view. Each new array is a new request. */
  sought: Int32Array = NONE;
  /** The thumbnails that have arrived, oldest first. */
  pictures = new Map<number, PictureFile>();
  /** Parts that the user has set since the last answer, each with what frames have said of it. */
  private readonly unconfirmed = new Map<keyof Parts, { held: Partial<Parts> }>();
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
    if (scene.pictures !== this.scene?.pictures) this.pictures = new Map();
    this.scene = scene;
    this.changed();
  }

  setFrame({ serial, parts, layers }: Frame): void {
    // The saved copy of a settled frame may be overtaken by later messages.
    if (serial <= this.serial) return;
    this.serial = serial;
    const { map, shepard } = this.parts;
    if (parts.map && parts.map.dimensions !== map?.dimensions) this.turns = [];
    const before = this.parts;
    this.parts = { ...before, ...parts };
    for (const [name, { held }] of this.unconfirmed) {
      if (name in parts) Object.assign(held, { [name]: parts[name] });
      Object.assign(this.parts, { [name]: before[name] });
    }
    this.sought = parts.found ?? this.sought;
    if (parts.pictures) this.keepPictures(parts.pictures);
    const known = this.layers;
    this.layers = new Map();
    for (const [name, changed] of Object.entries(layers)) {
      const layer = changed ?? known.get(name);
      if (layer) this.layers.set(name, layer);
    }
    // A brush means nothing once the dissimilarities are others.
    const otherAxis = parts.shepard && String(parts.shepard.x) !== String(shepard?.x);
    if (this.brush && otherAxis) this.setBrush(null);
    this.changed();
  }

  private keepPictures({ points, files }: Parts["pictures"]): void {
    for (const [i, point] of points.entries()) this.pictures.set(point, files[i]);
    for (const point of this.pictures.keys()) {
      if (this.pictures.size > MOST_PICTURES) this.pictures.delete(point);
    }
  }

  setStatus(status: Status): void {
    this.parts.status = status;
    this.traffic = "busy";
    this.changed();
  }

  setTraffic(traffic: Traffic): void {
    if (traffic === this.traffic) return;
    this.traffic = traffic;
    if (traffic === "gone") [this.hold, this.turns] = [null, []];
    this.changed();
  }

  label(point: number): string {
    return this.scene.labels?.[point] ?? String(point);
  }

  /** Why points cannot be moved; null if they can. */
  get refusal(): string | null {
    return this.traffic === "gone" ? GONE : this.scene.locked;
  }

  /** An overlay's colours and sizes take the place of the points' own. */
  get encoding(): Encoding {
    const layers = [...this.layers.values()];
    const { scene } = this;
    const colors = layers.findLast((layer) => layer.colors)?.colors ?? scene.colors;
    const sizes = layers.findLast((layer) => layer.sizes)?.sizes ?? scene.sizes;
    // Shapes that repeat tell classes apart only beside their colours.
    const repeat = scene.shapes && new Set(scene.shapes.symbols).size < scene.shapes.symbols.length;
    return { colors, sizes, shapes: repeat && colors !== scene.colors ? null : scene.shapes };
  }

  get selected(): Int32Array {
    return this.parts.selected ?? NONE;
  }

  /** The point that is held, or else hovered. */
  get active(): number | null {
    return this.hold?.point ?? this.hovered;
  }

  /** The pair under the pointer in the Shepard diagram. */
  get pair(): Pair | null {
    const { pointedAt, parts } = this;
    if (pointedAt === null) return null;
    return typeof pointedAt === "number"
      ? pairAt(parts.shepard?.dots, pointedAt)
      : pairAt(parts.probed, 0);
  }

  /** The pair that stays marked. Its dot, if it has one, knows its present distance. */
  get chosen(): Pair | null {
    const pair = pairAt(this.parts.chosen, 0);
    const dots = this.parts.shepard?.dots;
    if (!pair || !dots) return pair;
    const at = dots.first.findIndex(
      (first, i) => first === pair.first && dots.second[i] === pair.second,
    );
    return pairAt(dots, at) ?? pair;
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

  /** Brings a point into view, and names it. */
  goTo(point: number): void {
    this.sought = Int32Array.of(point);
    this.hover(point);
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

  /** Shows a value at once, and keeps it until the answer comes, whatever late frames say. */
  private propose<Name extends keyof Parts>(name: Name, value: Parts[Name], input: Input): void {
    const waiting = { held: {} };
    this.parts[name] = value;
    this.unconfirmed.set(name, waiting);
    this.loop.send(input, () => {
      if (this.unconfirmed.get(name) !== waiting) return;
      this.unconfirmed.delete(name);
      Object.assign(this.parts, waiting.held);
      this.changed();
    });
    this.changed();
  }

  select(points: Iterable<number>): void {
    const selected = Int32Array.from(points);
    this.propose("selected", selected, { type: "select", points: selected });
  }

  choose(pair: Pair | null): void {
    const listed = pair && {
      first: Int32Array.of(pair.first),
      second: Int32Array.of(pair.second),
      x: Float64Array.of(pair.x),
      y: Float64Array.of(pair.y),
    };
    this.propose("chosen", listed, { type: "choose", pair: pair && [pair.first, pair.second] });
  }

  /** Chooses the pair under the pointer, which in a density the backend must find first. */
  choosePointed(): void {
    const { pointedAt } = this;
    if (pointedAt === null || typeof pointedAt === "number") this.choose(this.pair);
    else {
      const found = () => this.choose(pairAt(this.parts.probed, 0));
      this.loop.send({ type: "probe", region: pointedAt }, found);
    }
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
    if (this.traffic === "gone") return;
    this.turns.push(matrix);
    this.loop.send({ type: "turn", matrix }, () => {
      this.turns = this.turns.filter((turn) => turn !== matrix);
      this.changed();
    });
    this.changed();
  }
}
