/** What mouse, pen and finger do on the map: hover, click, drag, lasso and turn. */

import { polygonContains } from "d3-polygon";
import { markAt } from "../../overlays/hit.ts";
import { CLICK_SLACK, gap, nearest, type Spot } from "../plot.ts";
import type { ConfigurationPlot } from "./plot.ts";
import { spin, tumble } from "./turning.ts";

interface Gesture {
  move(spot: Spot): void;
  end(): void;
}

const DOUBLE_CLICK = 400;

export class Pointer {
  lasso: Spot[] | null = null;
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
    const { x, y } = this.plot.projection;
    const spot = this.plot.spotOf(event);
    const reach = event.pointerType === "touch" ? 20 : 9;
    const among = (points: Int32Array) => {
      const [across, down] = [(i: number) => x[points[i]], (i: number) => y[points[i]]];
      return points[nearest(points.length, across, down, spot, reach - 2) ?? -1];
    };
    // In a crowd, a pinned point must still be within reach.
    const pinned = among(this.plot.store.parts.map?.pinned ?? new Int32Array());
    return (
      pinned ??
      nearest(
        x.length,
        (i) => x[i],
        (i) => y[i],
        spot,
        reach,
      )
    );
  }

  private down(event: PointerEvent): void {
    const { canvas, store, tools } = this.plot;
    if (event.button !== 0 || !event.isPrimary || !store.parts.map) return;
    canvas.focus({ preventScroll: true, focusVisible: false } as FocusOptions);
    canvas.setPointerCapture(event.pointerId);
    const spot = this.plot.spotOf(event);
    const point = this.pointAt(event);
    const tool = event.shiftKey ? "lasso" : event.altKey ? "turn" : tools.chosen;
    const grabs = point !== null && (!tool || (tool === "lasso" && store.selected.includes(point)));
    let gesture: Gesture | null = null;
    if (grabs) gesture = this.drag(point, spot);
    else if (tool === "lasso") gesture = this.encircle(spot);
    else if (tool === "turn") gesture = this.turn(spot, store.parts.map.dimensions);
    this.press = { id: event.pointerId, spot, gesture, moved: false };
    store.hover(point);
  }

  private move(event: PointerEvent): void {
    const { press, plot } = this;
    const spot = plot.spotOf(event);
    if (!press) {
      const point = this.pointAt(event);
      plot.store.hover(point);
      const onMark = point === null && markAt(plot.store.layers, plot.projection, spot);
      const idle = plot.tools.chosen ? "crosshair" : "";
      plot.canvas.style.cursor = point !== null ? "grab" : onMark ? "pointer" : idle;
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
    const { store, projection, zoom } = this.plot;
    const { time, spot: before } = this.lastClick;
    const double = event.timeStamp - time < DOUBLE_CLICK && gap(spot, before) < 12;
    this.lastClick = { time: double ? -Infinity : event.timeStamp, spot };
    const point = this.pointAt(event);
    const mark = markAt(store.layers, projection, spot);
    const squarelyOnPoint = point !== null && gap(projection.spot(point), spot) <= this.plot.radius;
    if (mark && !squarelyOnPoint) store.loop.send({ type: "click", ...mark });
    else if (point === null) double ? zoom.reset() : store.select([]);
    else if (double) {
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
        const { projection } = plot;
        this.lasso = null;
        plot.store.select(
          [...projection.x.keys()].filter((i) => polygonContains(outline, projection.spot(i))),
        );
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
