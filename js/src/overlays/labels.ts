/** All the text on the map: the names of points, and the texts of marks. */

import type { Theme } from "../theme.ts";
import { isSittingOut } from "./draw.ts";
import { colorOf, itemSpots, itemValue, type Places, type Spot } from "./items.ts";
import { type Box, HEIGHT, type Label, type Placed, Placer } from "./placing.ts";
import type { Layer, Mark } from "./types.ts";

type Pen = CanvasRenderingContext2D;
type Text = Label & { text: string; color: string; bold: boolean };

export interface Labelled {
  projection: Places & { x: ArrayLike<number>; y: ArrayLike<number> };
  size: number[];
  /** Of the points. */
  radius: number;
  layers: Layer[];
  label: (point: number) => string;
  /** Whether the objects have names, and not only row numbers. */
  named: boolean;
  /** Points that are named first, however many are in sight. */
  urgent: number[];
  avoid: Box[];
  dragging?: boolean;
}

const LONGEST = 24;
const RIM = 2;
/** The texts of a few dots come before the names of points, and those of many after. */
const MOST_FIRST_DOTS = 13;
/** More names than these would hide the map. As in figures/configuration.py. */
const MOST_NAMES = 90;
const MOST_ROW_NUMBERS = 30;

export function shorten(label: string): string {
  const letters = [...label];
  return letters.length > LONGEST ? `${letters.slice(0, LONGEST - 1).join("")}…` : label;
}

function fewInSight({ projection: { x, y }, size: [width, height] }: Labelled): number[] {
  const found: number[] = [];
  for (let i = 0; i < x.length && found.length <= MOST_NAMES; i++) {
    if (x[i] >= 0 && x[i] <= width && y[i] >= 0 && y[i] <= height) found.push(i);
  }
  return found.length > MOST_NAMES ? [] : found;
}

/** Text goes beyond an arrow's tip, beside a dot, and in the middle of anything else. */
function anchorOf(
  mark: Mark,
  item: number,
  spots: Spot[],
  radius: number,
): Omit<Label, "id" | "width"> {
  if (mark.kind === "arrows") {
    const [tail, tip] = spots;
    return { anchor: tip, gap: 3, away: [tip[0] - tail[0], tip[1] - tail[1]], needed: true };
  }
  const mean = (axis: number) => spots.reduce((sum, spot) => sum + spot[axis], 0) / spots.length;
  const reach = Math.max(itemValue(mark.weight, item), mark.points ? radius : 0);
  const gap = mark.kind === "dots" ? reach + 3 : 0;
  return { anchor: [mean(0), mean(1)], gap, needed: false };
}

/** Small boxes along the shafts of a few arrows, which their texts should keep off. */
function alongShaft([tail, tip]: Spot[]): Box[] {
  const count = Math.min(60, Math.hypot(tip[0] - tail[0], tip[1] - tail[1]) / 8);
  return Array.from({ length: count }, (_, i): Box => {
    const [x, y] = [0, 1].map((axis) => tip[axis] + ((tail[axis] - tip[axis]) * (i + 0.5)) / count);
    return [x - 1, y - 1, x + 1, y + 1];
  });
}

export class Labels {
  private readonly placer = new Placer();
  /** Text is slow to draw, so each is drawn once, and then copied. */
  private pictures = new Map<string, OffscreenCanvas>();
  private ratio = 1;

  draw(pen: Pen, theme: Theme, map: Labelled): void {
    const { projection, radius, urgent } = map;
    const visible = fewInSight(map);
    const r = radius - 1;
    const crowded = visible
      .map(projection.spot, projection)
      .map(([x, y]): Box => [x - r, y - r, x + r, y + r]);
    const [before, kept] = [this.pictures, new Map<string, OffscreenCanvas>()];
    this.ratio = pen.getTransform().a;
    const labels: (Label & { picture: OffscreenCanvas; color: string })[] = [];
    const add = (text: Omit<Text, "width">) => {
      const key = [this.ratio, theme.background, pen.font, text.color, text.bold, text.text].join();
      const picture = kept.get(key) ?? before.get(key) ?? this.picture(pen.font, theme, text);
      kept.set(key, picture);
      labels.push({ ...text, picture, width: picture.width / this.ratio - 2 * RIM });
    };
    const written = new Set<string>();
    const name = (i: number, gap: number) => {
      if (written.has(`${i} ${map.label(i)}`)) return;
      const look = { text: shorten(map.label(i)), color: theme.ink, bold: false };
      written.add(`${i} ${map.label(i)}`);
      add({ id: String(i), anchor: projection.spot(i), gap, needed: false, ...look });
    };
    const write = (wanted: (mark: Mark) => boolean) => {
      for (const [place, mark] of map.layers.flatMap((layer) => layer.marks).entries()) {
        if (!mark.texts || !wanted(mark) || isSittingOut(mark, map.dragging ?? false)) continue;
        const look = { color: colorOf(theme, mark.color), bold: mark.kind === "text" };
        for (const [item, text] of mark.texts.entries()) {
          const spots = itemSpots(mark, item, projection);
          if (!spots.length) continue;
          if (mark.kind === "arrows") crowded.push(...alongShaft(spots));
          if (mark.kind === "dots" && mark.points) {
            const own = `${mark.points[item]} ${text.replace(/^row /, "")}`;
            if (written.has(own)) continue;
            written.add(own);
          }
          add({
            id: `${place} ${item}`,
            text: shorten(text),
            ...anchorOf(mark, item, spots, radius),
            ...look,
          });
        }
      }
    };
    const isFirst = (mark: Mark) => mark.kind !== "dots" || mark.starts.length <= MOST_FIRST_DOTS;
    for (const i of urgent) name(i, radius + 5);
    write(isFirst);
    if (map.named || visible.length <= MOST_ROW_NUMBERS)
      for (const i of visible) name(i, radius + 2.5);
    write((mark) => !isFirst(mark));
    this.pictures = kept;
    for (const [i, placed] of this.placer.place(labels, map.size, map.avoid, crowded).entries()) {
      if (placed) this.put(pen, labels[i], placed);
    }
  }

  /** The text with a rim of background, which keeps it legible over lines and points. */
  private picture(font: string, theme: Theme, { text, color, bold }: Omit<Text, "width">) {
    const picture = new OffscreenCanvas(1, 1);
    const pen = picture.getContext("2d") as OffscreenCanvasRenderingContext2D;
    const face = bold ? `bold ${font}` : font;
    pen.font = face;
    picture.width = Math.ceil((pen.measureText(text).width + 2 * RIM) * this.ratio);
    picture.height = Math.ceil((HEIGHT + 2 * RIM) * this.ratio);
    pen.scale(this.ratio, this.ratio);
    Object.assign(pen, { font: face, textBaseline: "middle", lineJoin: "round" });
    Object.assign(pen, {
      lineWidth: bold ? 4 : 3,
      strokeStyle: theme.background,
      fillStyle: color,
    });
    pen.strokeText(text, RIM, RIM + HEIGHT / 2 + 0.5);
    pen.fillText(text, RIM, RIM + HEIGHT / 2 + 0.5);
    return picture;
  }

  private put(
    pen: Pen,
    label: Label & { picture: OffscreenCanvas; color: string },
    { box, far }: Placed,
  ): void {
    const { anchor, picture, color } = label;
    if (far) {
      const nearest = (axis: number) => Math.max(box[axis], Math.min(box[axis + 2], anchor[axis]));
      Object.assign(pen, { lineWidth: 0.5, strokeStyle: color });
      pen.beginPath();
      pen.moveTo(...anchor);
      pen.lineTo(nearest(0), nearest(1));
      pen.stroke();
    }
    const [left, top] = [box[0] + 1 - RIM, box[1] - RIM].map(
      (at) => Math.round(at * this.ratio) / this.ratio,
    );
    pen.drawImage(picture, left, top, picture.width / this.ratio, picture.height / this.ratio);
  }
}
