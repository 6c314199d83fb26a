/** Pictures on the map: as many as fit, each asked for when it is first to be shown. */

import { watchValues } from "../../dom.ts";
import type { PictureFile } from "../../link/messages.ts";
import type { Store } from "../../store.ts";
import { COARSE } from "../../tooltip.ts";
import type { Box, Pen, Spot } from "../plot.ts";
import type { Projection } from "./projection.ts";

/** Milliseconds for which the map must be still before pictures are picked or asked for. */
const STILL = 120;
const MOST_ASKED = 40;
const GAP = 3;

/** The first of the candidates whose squares of this side are in sight and do not overlap. */
export function fitSquares(
  candidates: Iterable<number>,
  { x, y }: Pick<Projection, "x" | "y">,
  [width, height]: number[],
  side: number,
): number[] {
  const columns = Math.ceil(width / side) + 2;
  // Two squares in one cell would overlap, so a cell holds one at most.
  const cells = new Int32Array(columns * (Math.ceil(height / side) + 2)).fill(-1);
  const around = [0, -1, 1].flatMap((row) => [0, -1, 1].map((column) => row * columns + column));
  const fitted: number[] = [];
  for (const i of candidates) {
    if (!(x[i] >= 0 && x[i] < width && y[i] >= 0 && y[i] < height)) continue;
    const cell = (Math.floor(y[i] / side) + 1) * columns + Math.floor(x[i] / side) + 1;
    const overlaps = (step: number) => {
      const other = cells[cell + step];
      return other >= 0 && Math.abs(x[other] - x[i]) < side && Math.abs(y[other] - y[i]) < side;
    };
    if (around.some(overlaps)) continue;
    cells[cell] = i;
    fitted.push(i);
  }
  return fitted;
}

/** Every row once, in an order that favours no part of a sorted table. */
function* scattered(count: number): Iterable<number> {
  const step = 1_000_000_007 % count || 1;
  for (let i = 0, row = 0; i < count; i++, row = (row + step) % count) yield row;
}

function* inTurn(...lists: Iterable<number>[]): Iterable<number> {
  for (const list of lists) yield* list;
}

async function decode(file: PictureFile, pixels: number): Promise<ImageBitmap> {
  const whole = await createImageBitmap(new Blob([file]));
  const longer = Math.max(whole.width, whole.height);
  return createImageBitmap(whole, {
    resizeWidth: Math.ceil((whole.width * pixels) / longer),
    resizeHeight: Math.ceil((whole.height * pixels) / longer),
    resizeQuality: longer < Math.min(COARSE, pixels) ? "pixelated" : "high",
  });
}

export class Thumbnails {
  /** In pixels. */
  side = 0;
  private points: number[] = [];
  /** At the size at which they are drawn; null while one is decoded, or if it cannot be. */
  private bitmaps = new Map<number, ImageBitmap | null>();
  private asking = false;
  private timer?: ReturnType<typeof setTimeout>;
  private readonly hasMoved = watchValues();
  private readonly hasOtherPictures = watchValues();
  private readonly store: Store;
  private readonly projection: Projection;
  private readonly redraw: () => void;

  constructor(store: Store, projection: Projection, redraw: () => void) {
    this.store = store;
    this.projection = projection;
    this.redraw = redraw;
  }

  /** The points whose pictures are on the map. */
  get shown(): number[] {
    return this.points.filter((point) => this.bitmaps.get(point));
  }

  at([x, y]: Spot): number | undefined {
    const { projection, side } = this;
    const near = (a: number, b: number) => Math.abs(a - b) <= side / 2;
    return this.shown.find((i) => near(projection.x[i], x) && near(projection.y[i], y));
  }

  hide(): void {
    clearTimeout(this.timer);
    this.hasMoved([]);
    this.points = [];
  }

  /** Frames each picture in a colour. Returns the room taken. */
  draw(pen: Pen, size: number[], colorOf: (point: number) => string): Box[] {
    const { store, projection } = this;
    const share = Math.sqrt((size[0] * size[1]) / store.scene.count);
    this.side = 2 * Math.round(Math.max(14, Math.min(28, 0.28 * share)));
    const ratio = pen.getTransform().a;
    const pixels = Math.round(this.side * ratio);
    if (this.hasOtherPictures([store.pictures, pixels])) this.bitmaps = new Map();
    if (this.hasMoved([projection.version, store.selected, store.hold, this.bitmaps])) {
      clearTimeout(this.timer);
      if (!store.hold) this.timer = setTimeout(() => this.pick(size, pixels), STILL);
    }
    const rim = Math.round(1.5 * ratio);
    pen.save();
    // On whole pixels of the screen a picture is copied, which is much quicker than resampling.
    pen.resetTransform();
    const boxes = this.shown.map((point): Box => {
      const bitmap = this.bitmaps.get(point) as ImageBitmap;
      const [x, y] = projection.spot(point);
      const left = Math.round(x * ratio - bitmap.width / 2);
      const top = Math.round(y * ratio - bitmap.height / 2);
      pen.fillStyle = colorOf(point);
      pen.fillRect(left - rim, top - rim, bitmap.width + 2 * rim, bitmap.height + 2 * rim);
      pen.drawImage(bitmap, left, top);
      const half = this.side / 2;
      return [x - half, y - half, x + half, y + half];
    });
    pen.restore();
    return boxes;
  }

  /** Those that are shown keep their places. A selection of several has the map to itself. */
  private pick(size: number[], pixels: number): void {
    const { selected, scene } = this.store;
    const members = new Set(selected);
    const kept = this.points.filter((point) => members.size < 2 || members.has(point));
    const candidates =
      members.size < 2 ? inTurn(selected, kept, scattered(scene.count)) : inTurn(kept, selected);
    this.points = fitSquares(candidates, this.projection, size, this.side + GAP);
    const wanted = new Set(this.points);
    for (const point of this.bitmaps.keys()) if (!wanted.has(point)) this.bitmaps.delete(point);
    this.fetch(pixels);
    this.redraw();
  }

  /** A few at a time, so that a drag never waits behind many. */
  private fetch(pixels: number): void {
    const { store, bitmaps } = this;
    const missing: number[] = [];
    for (const point of this.points.filter((point) => !bitmaps.has(point))) {
      const file = store.pictures.get(point);
      if (!file) missing.push(point);
      else {
        bitmaps.set(point, null);
        decode(file, pixels).then(
          (bitmap) => bitmaps.has(point) && bitmaps.set(point, bitmap) && this.redraw(),
          () => {},
        );
      }
    }
    if (this.asking || !missing.length || store.hold) return;
    this.asking = true;
    const points = Int32Array.from(missing.slice(0, MOST_ASKED));
    store.loop.send({ type: "pictures", points }, () => {
      this.asking = false;
      // Without an answer, asking again at once would never end.
      if (store.pictures.has(points[0])) this.fetch(pixels);
    });
  }
}
