/** Map distance against dissimilarity, with the fitted curve, a hovered pair and a brush. */

import { counted, element, formatNumber, setText } from "../../dom.ts";
import type { Pairs, Range, Region, ShepardPart } from "../../link/messages.ts";
import type { Store } from "../../store.ts";
import type { Theme } from "../../theme.ts";
import { brushedPairs, litPairs } from "../pairs.ts";
import { addCircle, CLICK_SLACK, gap, nearest, Plot, type Spot } from "../plot.ts";
import { type Axes, drawAxes, makeAxes, type Scale } from "./axes.ts";
import { FittedCurve } from "./curve.ts";
import { DensityImage } from "./density.ts";

const HELP =
  "Each dot is a pair of objects. Point at one to name it, or drag a box to draw its pairs on " +
  "the map. The arrow keys step through the dots, and Escape clears the box.";
const REACH = 8;
const STEPS: Record<string, number> = { ArrowRight: 1, ArrowUp: 1, ArrowLeft: -1, ArrowDown: -1 };

export class ShepardPlot extends Plot {
  private readonly caption = element("span", "aside");
  private readonly density = new DensityImage();
  private readonly curve = new FittedCurve();
  private axes: Axes | null = null;
  private pressed: Spot | null = null;

  constructor(store: Store) {
    super(store, "Shepard diagram", HELP);
    this.heading.append(this.caption);
    const { canvas } = this;
    canvas.classList.add("mds-shepard");
    canvas.addEventListener("pointerdown", (event) => this.press(event));
    canvas.addEventListener("pointermove", (event) => this.move(this.spotOf(event)));
    canvas.addEventListener("lostpointercapture", () => {
      this.pressed = null;
    });
    canvas.addEventListener("pointerleave", (event) => {
      // A finger leaves as it lifts, and its pair should stay named.
      if (event.pointerType !== "touch") store.pointAt(null);
    });
    canvas.addEventListener("blur", () => store.pointAt(null));
    canvas.addEventListener("keydown", (event) => this.key(event));
    // For programs that drive the page: where a dissimilarity and a distance are drawn.
    Object.assign(canvas, { locate: (x: number, y: number) => [this.axes?.x(x), this.axes?.y(y)] });
  }

  protected inputs(): unknown[] {
    const { parts, active, pointedAt, brush } = this.store;
    return [parts.shepard, parts.lit, parts.probed, parts.brushed, active, pointedAt, brush];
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

  private key(event: KeyboardEvent): void {
    const { store } = this;
    const dots = store.parts.shepard?.dots;
    if (event.key === "Escape" && store.brush) store.setBrush(null);
    else if (event.key in STEPS && dots) {
      const order = [...dots.x.keys()].sort((a, b) => dots.x[a] - dots.x[b]);
      const place = order.indexOf(store.pointedAt as number);
      const step = STEPS[event.key];
      store.pointAt(
        order.at(place < 0 ? Math.min(step, 0) : (place + step) % order.length) ?? null,
      );
    } else return;
    event.preventDefault();
    event.stopPropagation();
  }

  protected draw(theme: Theme): void {
    const { pen, store } = this;
    const { shepard } = store.parts;
    if (!shepard) return;
    const axes = makeAxes(shepard, this.width, this.height);
    this.axes = axes;
    drawAxes(pen, theme, axes, shepard.xTitle);
    const [lit, brushed] = [litPairs(store), brushedPairs(store)];
    const { dots, density } = shepard;
    const radius = density || !dots ? 1 : dots.x.length > 600 ? 1.7 : 2.5;
    if (density) this.density.draw(pen, theme, axes, density);
    else if (dots) {
      pen.globalAlpha = lit ? 0.25 : 0.55;
      this.drawDots(axes, dots, dots.x.keys(), radius, theme.accent);
      pen.globalAlpha = 1;
    }
    if (this.curve.draw(pen, theme, axes, shepard)) this.redraw();
    if (store.brush) this.drawBrush(axes, store.brush, theme);
    for (const chosen of [density ? null : brushed, lit]) {
      if (chosen) this.drawDots(axes, chosen.pairs, chosen.indices, radius * 1.25, theme.highlight);
    }
    this.drawPair(axes, shepard, theme);
    const some = brushed && brushed.count > brushed.indices.length;
    const sampled = dots && shepard.density ? " in the sample" : "";
    const drawn = some ? `, ${formatNumber(brushed.indices.length)} drawn` : sampled;
    const about = !dots && store.parts.brushed?.estimated ? "about " : "";
    setText(
      this.caption,
      brushed ? `${about}${counted(brushed.count, "pair")} brushed${drawn}` : shepard.caption,
    );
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

  private drawPair(axes: Axes, { given }: ShepardPart, theme: Theme): void {
    const { pen, store } = this;
    const { pair } = store;
    if (!pair) {
      this.tell("");
      return;
    }
    const spot: Spot = [axes.x(pair.x), axes.y(pair.y)];
    pen.beginPath();
    addCircle(pen, ...spot, 5);
    pen.strokeStyle = theme.highlight;
    pen.lineWidth = 2;
    pen.stroke();
    const names = `${store.label(pair.first)}–${store.label(pair.second)}`;
    const [x, y] = [pair.x, pair.y].map(formatNumber);
    this.tell(`${names}: ${x} ${given}, ${y} on the map`, spot);
  }
}

function regionOf(axes: Axes, a: Spot, b: Spot): Region {
  const span = (scale: Scale, axis: number) =>
    [scale.invert(a[axis]), scale.invert(b[axis])].sort((p, q) => p - q) as Range;
  return { x: span(axes.x, 0), y: span(axes.y, 1) };
}
