/** The small buttons above the map. */

import { counted, element, watchValues } from "../../dom.ts";
import type { Store } from "../../store.ts";
import { Search } from "./search.ts";
import { FLIP } from "./turning.ts";
import type { Zoom } from "./zoom.ts";

export type Tool = "lasso" | "turn";

const ICONS = {
  lasso: "M4.5 10.5C1 9 1 3 8 2.5c7.5 0 8 8 .5 8.5C3 11 3 8 5.5 9c1.5 1 1 4-1.5 5",
  turn: "M13 8a5 5 0 1 1-1.8-3.8M11.8 1.5v3.2H8.6",
  flip: "M8 1.5v13M5.5 4.5v7H1.5zM10.5 4.5v7h4z",
  search: "M7 2.5a4.5 4.5 0 1 0 0 9a4.5 4.5 0 0 0 0-9M10.3 10.3L14 14",
  pictures: "M2 3h12v10H2zM2 11l3.5-4 3 3.5 2-2L14 12",
  closer: "M3.5 8h9M8 3.5v9",
  farther: "M3.5 8h9",
  whole: "M2.5 6V2.5H6M10 2.5h3.5V6M13.5 10v3.5H10M6 13.5H2.5V10",
};

function iconButton(icon: keyof typeof ICONS, name: string, hint: string, act: () => void) {
  const button = element("button", "tool");
  button.innerHTML = `<svg viewBox="0 0 16 16" aria-hidden="true"><path d="${ICONS[icon]}"/></svg>`;
  button.setAttribute("aria-label", name);
  button.title = `${name} (${hint})`;
  button.onclick = act;
  return button;
}

export class Tools {
  /** What a drag on the background does; with none, it pans. */
  chosen: Tool | null = null;
  showsPictures = true;
  readonly search: Search;
  readonly node: HTMLElement;
  private readonly release = element("button", "release");
  private readonly toggles = {
    lasso: iconButton("lasso", "Lasso", "Shift + drag", () => this.toggle("lasso")),
    turn: iconButton("turn", "Turn", "Alt + drag, or [ and ]", () => this.toggle("turn")),
  };

  private readonly pictures: HTMLButtonElement;
  /** Those that do nothing without a backend. */
  private readonly asking: HTMLButtonElement[];
  private readonly store: Store;
  private readonly hasChanged = watchValues();

  constructor(store: Store, zoom: Zoom, canvas: HTMLElement, redraw: () => void) {
    this.store = store;
    this.search = new Search(store, canvas);
    this.release.title = "A double click releases one point";
    this.release.onclick = () => store.loop.send({ type: "release", points: null });
    this.pictures = iconButton("pictures", "Pictures", "show or hide", () => {
      this.showsPictures = !this.showsPictures;
      redraw();
    });
    const search = iconButton("search", "Search", "/", () => this.search.toggle());
    const flip = iconButton("flip", "Flip", "F", () => store.turn(FLIP));
    this.asking = [this.release, search, this.toggles.turn, flip];
    this.node = element(
      "div",
      "tools",
      this.release,
      search,
      this.pictures,
      this.toggles.lasso,
      this.toggles.turn,
      flip,
      iconButton("closer", "Zoom in", "Ctrl + wheel, or +", () => zoom.by(1.5)),
      iconButton("farther", "Zoom out", "Ctrl + wheel, or −", () => zoom.by(1 / 1.5)),
      iconButton("whole", "Show all", "0", () => zoom.reset()),
    );
    this.toggle(null);
  }

  private toggle(tool: Tool | null): void {
    this.chosen = tool === this.chosen ? null : tool;
    for (const [name, button] of Object.entries(this.toggles)) {
      button.setAttribute("aria-pressed", String(name === this.chosen));
    }
  }

  update(): void {
    const { scene, parts, traffic } = this.store;
    const pins = scene.locked ? 0 : (parts.map?.pinned.length ?? 0);
    this.search.update();
    if (!this.hasChanged([pins, scene, this.showsPictures, traffic === "gone"])) return;
    this.release.textContent = pins ? `Release ${counted(pins, "pin")}` : "";
    this.pictures.hidden = scene.pictures === null;
    this.pictures.ariaPressed = String(this.showsPictures);
    for (const button of this.asking) button.disabled = traffic === "gone";
  }
}
