/** The box that names what is under the pointer. Its details are from mdswidget/display/points.py. */

import { element, setText } from "./dom.ts";
import type { PictureFile, TooltipPart } from "./link/messages.ts";

type Spot = [x: number, y: number];
const GAP = 14;
/** A picture of fewer pixels across than this is enlarged with sharp edges. */
export const COARSE = 48;

function image(file: PictureFile): HTMLElement {
  const node = element("img", "picture");
  node.alt = "";
  node.src = URL.createObjectURL(new Blob([file]));
  node.onload = node.onerror = () => {
    URL.revokeObjectURL(node.src);
    if (node.naturalWidth < COARSE) node.style.imageRendering = "pixelated";
  };
  return node;
}

/** The corner of a box of this size: above the spot, or else below it, or else beside it. */
export function cornerBeside([x, y]: Spot, [width, height]: Spot, room: Spot): Spot {
  const inside = (at: number, size: number, most: number) =>
    Math.max(2, Math.min(at, most - size - 2));
  const centred = inside(x - width / 2, width, room[0]);
  if (y - height - GAP >= 0) return [centred, inside(y - height - GAP, height, room[1])];
  if (y + height + GAP <= room[1]) return [centred, Math.max(2, y + GAP + 4)];
  const beside = x > room[0] / 2 ? x - width - GAP : x + GAP;
  return [inside(beside, width, room[0]), inside(y - height / 2, height, room[1])];
}

export class Tooltip {
  private readonly title = element("div", "tooltip-title");
  private readonly about = element("div", "about");
  readonly node = element("div", "tooltip", this.title, this.about);
  private details: TooltipPart | null = null;
  private readonly room: { width: number; height: number };

  constructor(room: { width: number; height: number }) {
    this.room = room;
    this.node.role = "status";
    this.node.hidden = true;
  }

  show(title: string, spot: Spot, details: TooltipPart | null = null): void {
    const { node, room } = this;
    node.hidden = false;
    this.fill(title, details);
    const [x, y] = cornerBeside(
      spot,
      [node.offsetWidth, node.offsetHeight],
      [room.width, room.height],
    );
    node.style.transform = `translate(${Math.round(x)}px, ${Math.round(y)}px)`;
  }

  hide(): void {
    if (this.node.hidden) return;
    this.node.hidden = true;
    this.fill("", null);
  }

  private fill(title: string, details: TooltipPart | null): void {
    setText(this.title, title);
    if (details === this.details) return;
    this.details = details;
    const fields = details?.fields.map(([name, text]) =>
      element("div", "field", element("span", "field-name", `${name}: `), text),
    );
    const picture = details?.picture?.length ? [image(details.picture)] : [];
    this.about.replaceChildren(...picture, ...(fields ?? []));
  }
}
