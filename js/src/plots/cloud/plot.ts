/** Three-dimensional data as they are, to turn by hand. Shown while an overlay supplies them. */

import { drawMarks } from "../../overlays/draw.ts";
import { type Hit, highlighted, markAt } from "../../overlays/hit.ts";
import type { Places } from "../../overlays/items.ts";
import type { Store } from "../../store.ts";
import { pointColors, type Theme } from "../../theme.ts";
import { pointRadius } from "../configuration/points.ts";
import { multiply, tumble } from "../configuration/turning.ts";
import { addCircle, CLICK_SLACK, gap, nearest, Plot, type Spot } from "../plot.ts";

const HELP = "Drag, or use the arrow keys, to turn the data. Click a point to select it.";
const RADIANS_A_PIXEL = 0.012;
const KEYS: Record<string, Spot> = {
  ArrowLeft: [-12, 0],
  ArrowRight: [12, 0],
  ArrowUp: [0, -12],
  ArrowDown: [0, 12],
};
/** More points than this are drawn as squares, which is several times quicker. */
const MOST_ROUND = 2000;

export class CloudPlot extends Plot implements Places {
  /** From a little above, with the third axis up, as such data are usually drawn. */
  private view = multiply([1, 0, 0, 0, 0, -1, 0, 1, 0], tumble(0.2, -0.2));
  /** Each point's pixel and depth. */
  private placed: number[] = [];
  private mark: Hit | null = null;
  private press: { start: Spot; last: Spot; moved: boolean } | null = null;

  constructor(store: Store) {
    super(store, "Data in 3-D", HELP);
    this.node.classList.add("mds-cloud");
    const { canvas } = this;
    canvas.onpointerdown = (event) => {
      if (event.button) return;
      canvas.setPointerCapture(event.pointerId);
      this.press = { start: this.spotOf(event), last: this.spotOf(event), moved: false };
    };
    canvas.onpointermove = (event) => this.move(this.spotOf(event));
    canvas.onpointerup = canvas.onpointercancel = (event) => {
      if (event.type === "pointerup" && this.press?.moved === false) this.click(this.press.start);
      this.press = null;
      this.redraw();
    };
    canvas.onpointerleave = () => {
      this.mark = null;
      store.hover(null);
      this.redraw();
    };
    canvas.onkeydown = (event) => {
      if (!KEYS[event.key]) return;
      event.preventDefault();
      this.turn(KEYS[event.key]);
    };
    Object.assign(canvas, { locate: (point: number) => this.spot(point) });
  }

  private get cloud(): Float32Array | null {
    return [...this.store.layers.values()].find((layer) => layer.cloud)?.cloud ?? null;
  }

  private get layers() {
    return [...this.store.layers].filter(([, layer]) => layer.inCloud);
  }

  update(): void {
    const hidden = !this.cloud;
    if (this.node.hidden !== hidden) this.node.hidden = hidden;
    if (!hidden) super.update();
  }

  protected inputs(): unknown[] {
    const { scene, active, parts, pair, hold } = this.store;
    const layers = this.layers.map(([, layer]) => layer);
    const pointer = [active, parts.selected, pair?.first, pair?.second, hold === null];
    return [this.cloud, scene, this.store.encoding.colors, ...pointer, ...layers];
  }

  spot(point: number): Spot {
    return [this.placed[3 * point], this.placed[3 * point + 1]];
  }

  /** Map coordinates mean nothing here. */
  offsetSpot(point: number | null): Spot {
    return this.spot(point ?? 0);
  }

  private pointAt(spot: Spot, reach: number): number | null {
    const { placed } = this;
    const along = (axis: number) => (i: number) => placed[3 * i + axis];
    return nearest(placed.length / 3, along(0), along(1), spot, reach);
  }

  private move(spot: Spot): void {
    const { press } = this;
    if (!press) {
      const { point, mark } = this.targetOf(spot);
      this.store.hover(point);
      if (mark || this.mark) this.redraw();
      this.mark = mark;
      return;
    }
    press.moved ||= gap(press.start, spot) > CLICK_SLACK;
    if (!press.moved) return;
    this.turn([spot[0] - press.last[0], spot[1] - press.last[1]]);
    press.last = spot;
  }

  private turn([right, down]: Spot): void {
    this.view = multiply(this.view, tumble(right * RADIANS_A_PIXEL, -down * RADIANS_A_PIXEL));
    this.redraw();
  }

  private targetOf(spot: Spot): { point: number | null; mark: Hit | null } {
    const mark = markAt(this.layers, this, spot);
    const point = this.pointAt(spot, mark ? 2 : 6);
    return { point, mark: point === null ? mark : null };
  }

  private click(spot: Spot): void {
    const { point, mark } = this.targetOf(spot);
    this.mark = null;
    if (mark) this.store.loop.send({ type: "click", ...mark });
    else this.store.select(point === null ? [] : [point]);
  }

  protected draw(theme: Theme): void {
    const { pen, store, cloud, width, height } = this;
    if (!cloud) return;
    const reach = Math.min(width, height) / 2 - 2;
    const [middle, sizes] = [
      [width / 2, height / 2, 0],
      [reach, -reach, 1],
    ];
    const turned = multiply([...cloud], this.view);
    this.placed = turned.map((value, at) => middle[at % 3] + sizes[at % 3] * value);
    const layers = this.layers.map(([, layer]) => layer);
    const dragging = store.hold !== null || Boolean(this.press?.moved);
    drawMarks(pen, theme, layers, this, "under", dragging);
    this.drawPoints(theme);
    const clickable = highlighted(store.layers, dragging ? null : this.mark);
    drawMarks(pen, theme, [...layers, ...clickable], this, "over", dragging);
    const { pair, active } = store;
    pen.beginPath();
    for (const i of pair ? [pair.first, pair.second] : active === null ? [] : [active]) {
      addCircle(pen, ...this.spot(i), 5);
    }
    pen.strokeStyle = theme.highlight;
    pen.lineWidth = 2;
    pen.stroke();
  }

  /** From the back to the front, with the far ones fainter. */
  private drawPoints(theme: Theme): void {
    const { pen, placed } = this;
    const { count } = this.store.scene;
    const { colors } = this.store.encoding;
    const fills = pointColors(theme, colors);
    const selected = new Set(this.store.selected);
    const radius = 0.8 * pointRadius(count, 1);
    const depth = (i: number) => placed[3 * i + 2];
    pen.strokeStyle = theme.ink;
    for (const i of [...Array(count).keys()].sort((a, b) => depth(a) - depth(b))) {
      const [x, y] = this.spot(i);
      const faint = selected.size > 1 && !selected.has(i);
      pen.globalAlpha = faint ? 0.15 : 0.75 + 0.25 * depth(i);
      pen.fillStyle = fills[(colors?.codes[i] ?? 0) + 1];
      if (count > MOST_ROUND && !selected.has(i)) {
        pen.fillRect(x - radius, y - radius, 2 * radius, 2 * radius);
        continue;
      }
      pen.beginPath();
      addCircle(pen, x, y, selected.has(i) ? radius + 1 : radius);
      pen.fill();
      if (selected.has(i)) pen.stroke();
    }
    pen.globalAlpha = 1;
  }
}
