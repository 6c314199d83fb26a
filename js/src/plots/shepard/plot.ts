/** Map distance against dissimilarity, with the fitted curve, a hovered pair and a brush. */

import { scaleLinear } from "d3-scale";
import { clipped, counted, element, formatNumber, setText } from "../../dom.ts";
import type { Pairs, Range, Region, ShepardPart } from "../../link/messages.ts";
import type { Store } from "../../store.ts";
import type { Theme } from "../../theme.ts";
import { brushedPairs, litPairs, type SomePairs } from "../pairs.ts";
import { addCircle, CLICK_SLACK, gap, nearest, Plot, type Spot } from "../plot.ts";
import { type Axes, AxesFrame, type Scale } from "./axes.ts";
import { FittedCurve } from "./curve.ts";
import { DensityImage, nextCell } from "./density.ts";

const HELP =
  "Each dot is a pair of objects. Point at one to name it, click to keep it marked, or drag a " +
  "box to draw its pairs on the map. Keys: the arrows go from pair to pair, Enter keeps one " +
  "marked, and Escape clears the mark and the box.";
const REACH = 8;
/** Right and up. */
const ARROWS: Record<string, Spot> = {
  ArrowRight: [1, 0],
  ArrowUp: [0, 1],
  ArrowLeft: [-1, 0],
  ArrowDown: [0, -1],
};
/** How many cells of a density a key moves by. */
const STRIDE = 4;

export class ShepardPlot extends Plot {
  private readonly caption = element("span", "aside");
  private readonly frame = new AxesFrame();
  private readonly density = new DensityImage();
  private readonly curve = new FittedCurve();
  private readonly key = element(
    "span",
    "aside",
    element("span", "within", "within the selection"),
    element("span", "across", "to the rest"),
  );
  private axes: Axes | null = null;
  private pressed: Spot | null = null;

  constructor(store: Store) {
    super(store, "Shepard diagram", HELP);
    this.heading.append(this.caption, this.key);
    this.key.hidden = true;
    const { canvas } = this;
    canvas.classList.add("mds-shepard");
    canvas.addEventListener("pointerdown", (event) => this.press(event));
    canvas.addEventListener("pointermove", (event) => this.move(this.spotOf(event)));
    canvas.addEventListener("pointerup", () => {
      if (this.pressed && !store.brush) store.choosePointed();
    });
    canvas.addEventListener("lostpointercapture", () => {
      this.pressed = null;
    });
    canvas.addEventListener("pointerleave", (event) => {
      // A finger leaves as it lifts, and its pair should stay named.
      if (event.pointerType !== "touch") store.pointAt(null);
    });
    canvas.addEventListener("blur", () => store.pointAt(null));
    canvas.addEventListener("keydown", (event) => this.type(event));
    // For programs that drive the page: where a dissimilarity and a distance are drawn.
    Object.assign(canvas, { locate: (x: number, y: number) => [this.axes?.x(x), this.axes?.y(y)] });
  }

  protected inputs(): unknown[] {
    const { parts, active, selected, pointedAt, brush } = this.store;
    const { shepard, lit, probed, brushed, chosen } = parts;
    return [shepard, lit, probed, brushed, chosen, active, selected, pointedAt, brush];
  }

  private press(event: PointerEvent): void {
    if (event.button !== 0) return;
    this.canvas.setPointerCapture(event.pointerId);
    this.store.setBrush(null);
    this.move(this.spotOf(event));
    this.pressed = this.spotOf(event);
  }

  private move(spot: Spot): void {
    const { axes, store, pressed } = this;
    if (!axes) return;
    const dots = store.parts.shepard?.dots;
    if (pressed && (store.brush || gap(pressed, spot) > CLICK_SLACK)) {
      store.pointAt(null);
      store.setBrush(regionOf(axes, pressed, spot));
    } else if (dots) {
      const [x, y] = [(i: number) => axes.x(dots.x[i]), (i: number) => axes.y(dots.y[i])];
      store.pointAt(nearest(dots.x.length, x, y, spot, REACH));
    } else {
      const [x, y] = spot;
      store.pointAt(regionOf(axes, [x - REACH, y - REACH], [x + REACH, y + REACH]));
    }
  }

  private type(event: KeyboardEvent): void {
    const { store } = this;
    if (event.key === "Escape") {
      store.setBrush(null);
      store.choose(null);
    } else if (event.key === "Enter" && !event.shiftKey) store.choosePointed();
    else if (event.key in ARROWS) this.step(ARROWS[event.key]);
    else return;
    event.preventDefault();
  }

  /** Dots are taken in order of dissimilarity, and a density by its cells. */
  private step(direction: Spot): void {
    const { shepard } = this.store.parts;
    const { pointedAt } = this.store;
    if (shepard?.dots) {
      const { x } = shepard.dots;
      const order = [...x.keys()].sort((a, b) => x[a] - x[b]);
      const place = order.indexOf(pointedAt as number);
      const step = direction[0] + direction[1];
      this.store.pointAt(
        order.at(place < 0 ? Math.min(step, 0) : (place + step) % order.length) ?? null,
      );
    } else if (shepard?.density) {
      const { density } = shepard;
      const [x, y] = [shepard.x, shepard.y].map((range) => scaleLinear([0, density.size], range));
      const from = pointedAt as Region | null;
      const middle = (scale: Scale, [low, high]: Range) =>
        Math.floor(scale.invert((low + high) / 2));
      const cell = from
        ? nextCell(density, [middle(x, from.x), middle(y, from.y)], direction, STRIDE)
        : nextCell(density, [density.size / 2, density.size / 2], [0, 0], 0);
      if (cell)
        this.store.pointAt({ x: [x(cell[0]), x(cell[0] + 1)], y: [y(cell[1]), y(cell[1] + 1)] });
    }
  }

  protected draw(theme: Theme): void {
    const { pen, store } = this;
    const { shepard } = store.parts;
    if (!shepard) return;
    const axes = this.frame.draw(pen, theme, shepard, this.width, this.height);
    this.axes = axes;
    const [lit, brushed] = [litPairs(store), brushedPairs(store)];
    const { dots, density } = shepard;
    const radius = density || !dots ? 1 : dots.x.length > 600 ? 1.7 : 2.5;
    if (density) {
      pen.globalAlpha = lit?.across ? 0.45 : 1;
      this.density.draw(pen, theme, axes, density);
    } else if (dots) {
      pen.globalAlpha = lit ? 0.25 : 0.55;
      this.drawDots(axes, dots, dots.x.keys(), radius, theme.accent);
    }
    pen.globalAlpha = 0.6;
    if (lit?.across) this.drawDots(axes, lit.across.pairs, lit.across.indices, radius, theme.muted);
    pen.globalAlpha = 1;
    if (this.curve.draw(pen, theme, axes, shepard)) this.redraw();
    if (store.brush) this.drawBrush(axes, store.brush, theme);
    for (const some of [density ? null : brushed, lit?.within]) {
      if (some) this.drawDots(axes, some.pairs, some.indices, radius * 1.25, theme.highlight);
    }
    this.drawPairs(axes, shepard, theme);
    setText(this.caption, brushed ? this.describe(brushed, shepard) : shepard.caption);
    const keyed = Boolean(lit?.across && !brushed);
    if (this.caption.hidden !== keyed) [this.caption.hidden, this.key.hidden] = [keyed, !keyed];
  }

  private describe(
    { count, indices }: SomePairs & { count: number },
    { dots, density }: ShepardPart,
  ) {
    const about = !dots && this.store.parts.brushed?.estimated ? "about " : "";
    const sampled = dots && density ? " in the sample" : "";
    const drawn = count > indices.length ? `, ${formatNumber(indices.length)} drawn` : sampled;
    return `${about}${counted(count, "pair")} brushed${drawn}`;
  }

  private drawDots(axes: Axes, pairs: Pairs, which: Iterable<number>, r: number, color: string) {
    const { pen } = this;
    pen.fillStyle = color;
    for (const i of which) {
      const [x, y] = [axes.x(pairs.x[i]), axes.y(pairs.y[i])];
      // Squares are several times quicker, and at this size look the same.
      if (r < 2) pen.fillRect(x - r * 0.85, y - r * 0.85, r * 1.7, r * 1.7);
      else {
        pen.beginPath();
        addCircle(pen, x, y, r);
        pen.fill();
      }
    }
  }

  private drawBrush(axes: Axes, { x, y }: Region, theme: Theme): void {
    const { pen } = this;
    const [left, top] = [axes.x(x[0]), axes.y(y[1])];
    pen.beginPath();
    pen.rect(left, top, axes.x(x[1]) - left, axes.y(y[0]) - top);
    pen.fillStyle = `${theme.highlight}22`;
    pen.fill();
    pen.strokeStyle = theme.highlight;
    pen.lineWidth = 1;
    pen.stroke();
  }

  /** Rings the chosen pair and the hovered one, and names the last of them. */
  private drawPairs(axes: Axes, { given }: ShepardPart, theme: Theme): void {
    const { pen, store } = this;
    const pairs = [store.chosen, store.pair].filter((pair) => pair !== null);
    pen.beginPath();
    for (const pair of pairs) addCircle(pen, axes.x(pair.x), axes.y(pair.y), 5);
    pen.strokeStyle = theme.highlight;
    pen.lineWidth = 2;
    pen.stroke();
    const pair = pairs.at(-1);
    if (!pair) {
      this.tooltip.hide();
      return;
    }
    const names = [pair.first, pair.second].map((i) => clipped(store.label(i), 60)).join("–");
    const [x, y] = [pair.x, pair.y].map(formatNumber);
    this.tooltip.show(`${names}: ${x} ${given}, ${y} on the map`, [axes.x(pair.x), axes.y(pair.y)]);
  }
}

function regionOf(axes: Axes, a: Spot, b: Spot): Region {
  const span = (scale: Scale, axis: number) =>
    [scale.invert(a[axis]), scale.invert(b[axis])].sort((p, q) => p - q) as Range;
  return { x: span(axes.x, 0), y: span(axes.y, 1) };
}
