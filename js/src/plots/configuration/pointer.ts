/** What mouse, pen and finger do on the map: hover, click, drag, lasso and turn. */

import { polygonContains } from "d3-polygon";
import { type Hit, markAt } from "../../overlays/hit.ts";
import { CLICK_SLACK, gap, nearest, type Spot } from "../plot.ts";
import type { ConfigurationPlot } from "./plot.ts";
import type { Projection } from "./projection.ts";
import type { Tool } from "./tools.ts";
import { spin, tumble } from "./turning.ts";

interface Gesture {
  move(spot: Spot): void;
  end(): void;
}

const DOUBLE_CLICK = 400;
/** More points than this leave no background to start a lasso from. */
const MOST_GRABBED = 20_000;

function* pointsInside(outline: Spot[], { x, y }: Projection): Iterable<number> {
  const [across, down] = [0, 1].map((axis) => outline.map((spot) => spot[axis]));
  const [left, right, top, bottom] = [across, down].flatMap((at) => [
    Math.min(...at),
    Math.max(...at),
  ]);
  for (let i = 0; i < x.length; i++) {
    const near = x[i] >= left && x[i] <= right && y[i] >= top && y[i] <= bottom;
    if (near && polygonContains(outline, [x[i], y[i]])) yield i;
  }
}

export class Pointer {
  lasso: Spot[] | null = null;
  /** The item of an overlay that a click would act on. */
  mark: Hit | null = null;
  private press: { id: number; spot: Spot; gesture: Gesture | null; moved: boolean } | null = null;
  private lastClick = { time: -Infinity, spot: [0, 0] as Spot };
  private readonly plot: ConfigurationPlot;

  constructor(plot: ConfigurationPlot) {
    this.plot = plot;
    const { canvas, store } = plot;
    canvas.addEventListener("pointerdown", (event) => this.down(event));
    canvas.addEventListener("pointermove", (event) => this.move(event));
    canvas.addEventListener("pointerup", (event) => this.up(event));
    canvas.addEventListener("pointercancel", (event) => this.up(event));
    canvas.addEventListener("pointerleave", (event) => {
      if (event.pointerType !== "touch") store.hover(null);
      this.showMark(null);
    });
    // A finger on a point drags it; anywhere else it scrolls the page.
    const keep = (event: Event) => this.isBusy && event.preventDefault();
    canvas.addEventListener("touchstart", keep, { passive: false });
    // With Shift down, JupyterLab would select cells.
    canvas.addEventListener("mousedown", (event) => {
      if (!this.isBusy) return;
      event.preventDefault();
      event.stopPropagation();
    });
  }

  get isBusy(): boolean {
    return Boolean(this.press?.gesture);
  }

  private pointAt(event: PointerEvent): number | null {
    const { projection, store, thumbnails } = this.plot;
    const { x, y } = projection;
    const spot = this.plot.spotOf(event);
    const reach = event.pointerType === "touch" ? 20 : 9;
    const among = (points: Int32Array, reach: number): number | undefined => {
      const [across, down] = [(i: number) => x[points[i]], (i: number) => y[points[i]]];
      return points[nearest(points.length, across, down, spot, reach) ?? -1];
    };
    // In a crowd, pinned and selected points must still be within reach.
    return (
      among(store.parts.map?.pinned ?? new Int32Array(), reach - 2) ??
      thumbnails.at(spot) ??
      among(store.selected, reach / 2) ??
      nearest(
        x.length,
        (i) => x[i],
        (i) => y[i],
        spot,
        reach,
      )
    );
  }

  /** What a click acts on: a mark within reach, unless the pointer is right on a point. */
  private targetOf(event: PointerEvent, spot: Spot): { point: number | null; mark: Hit | null } {
    const { store, projection, radius } = this.plot;
    const point = this.pointAt(event);
    const onPoint = point !== null && gap(projection.spot(point), spot) <= radius;
    const mark = onPoint ? null : markAt(store.layers, projection, spot);
    return { point: mark ? null : point, mark };
  }

  private showMark(mark: Hit | null): void {
    if (JSON.stringify(mark) !== JSON.stringify(this.mark)) this.plot.redraw();
    this.mark = mark;
  }

  /** With the Lasso button on, a press right on a point still drags it. Shift always lassoes. */
  private grabs(point: number, spot: Spot, tool: Tool | null, shift: boolean): boolean {
    const { store, projection, radius, thumbnails } = this.plot;
    if (tool !== "lasso") return tool === null;
    if (store.selected.includes(point)) return true;
    if (shift || store.scene.count > MOST_GRABBED) return false;
    return thumbnails.at(spot) === point || gap(projection.spot(point), spot) <= radius + 2;
  }

  private down(event: PointerEvent): void {
    const { canvas, store, tools } = this.plot;
    if (event.button !== 0 || !event.isPrimary || !store.parts.map) return;
    canvas.focus({ preventScroll: true, focusVisible: false } as FocusOptions);
    canvas.setPointerCapture(event.pointerId);
    const spot = this.plot.spotOf(event);
    const point = this.pointAt(event);
    const tool = event.shiftKey ? "lasso" : event.altKey ? "turn" : tools.chosen;
    let gesture: Gesture | null = null;
    if (point !== null && this.grabs(point, spot, tool, event.shiftKey))
      gesture = this.drag(point, spot);
    else if (tool === "lasso") gesture = this.encircle(spot);
    else if (tool === "turn" && store.traffic !== "gone")
      gesture = this.turn(spot, store.parts.map.dimensions);
    this.showMark(null);
    this.press = { id: event.pointerId, spot, gesture, moved: false };
    store.hover(point);
  }

  private move(event: PointerEvent): void {
    const { press, plot } = this;
    const spot = plot.spotOf(event);
    if (!press) {
      const { point, mark } = this.targetOf(event, spot);
      plot.store.hover(point);
      this.showMark(mark);
      const idle = plot.tools.chosen ? "crosshair" : "";
      plot.canvas.style.cursor = point !== null ? "grab" : mark ? "pointer" : idle;
    } else if (press.id === event.pointerId) {
      press.moved ||= gap(press.spot, spot) > CLICK_SLACK;
      if (press.moved) press.gesture?.move(spot);
    }
  }

  private up(event: PointerEvent): void {
    const { press } = this;
    if (press?.id !== event.pointerId) return;
    this.press = null;
    if (press.moved) {
      press.gesture?.end();
      if (event.pointerType === "touch") this.plot.store.hover(null);
    } else if (event.type === "pointerup") this.click(event, press.spot);
  }

  // Double clicks are told apart here, since a finger's double tap raises no event.
  private click(event: PointerEvent, spot: Spot): void {
    const { store, zoom } = this.plot;
    const { time, spot: before } = this.lastClick;
    const double = event.timeStamp - time < DOUBLE_CLICK && gap(spot, before) < 12;
    this.lastClick = { time: double ? -Infinity : event.timeStamp, spot };
    const { point, mark } = this.targetOf(event, spot);
    if (mark) store.loop.send({ type: "click", ...mark });
    else if (point === null && double) zoom.reset();
    else if (point === null) {
      store.select([]);
      store.choose(null);
    } else if (double) {
      store.loop.send({ type: "release", points: Int32Array.of(point) });
      store.select([]);
    } else if (event.shiftKey) {
      const others = store.selected.filter((other) => other !== point);
      store.select(others.length < store.selected.length ? others : [...others, point]);
    } else store.select([point]);
  }

  private drag(point: number, from: Spot): Gesture {
    const { plot } = this;
    const start = plot.projection.spot(point);
    return {
      move: ([x, y]) => plot.carry(point, [start[0] + x - from[0], start[1] + y - from[1]]),
      end: () => plot.store.drop(),
    };
  }

  private encircle(from: Spot): Gesture {
    const { plot } = this;
    const outline = [from];
    return {
      move: (spot) => {
        outline.push(spot);
        this.lasso = outline;
        plot.store.hover(null);
        plot.redraw();
      },
      end: () => {
        this.lasso = null;
        plot.store.select(pointsInside(outline, plot.projection));
      },
    };
  }

  private turn(from: Spot, dimensions: number): Gesture {
    const { store, width, height } = this.plot;
    const bearing = ([x, y]: Spot) => Math.atan2(height / 2 - y, x - width / 2);
    return {
      move: (spot) => {
        store.hover(null);
        if (dimensions === 2) store.previewTurn(spin(bearing(spot) - bearing(from)));
        if (dimensions > 2) {
          store.previewTurn(tumble((spot[0] - from[0]) / 120, (from[1] - spot[1]) / 120));
        }
      },
      end: () => store.turning && store.turn(store.turning),
    };
  }
}
