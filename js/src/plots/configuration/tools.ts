/** The small buttons above the map. */

import { counted, element, setText } from "../../dom.ts";
import type { Store } from "../../store.ts";
import { FLIP } from "./turning.ts";
import type { Zoom } from "./zoom.ts";

export type Tool = "lasso" | "turn";

const ICONS = {
  lasso: "M4.5 10.5C1 9 1 3 8 2.5c7.5 0 8 8 .5 8.5C3 11 3 8 5.5 9c1.5 1 1 4-1.5 5",
  turn: "M13 8a5 5 0 1 1-1.8-3.8M11.8 1.5v3.2H8.6",
  flip: "M8 1.5v13M5.5 4.5v7H1.5zM10.5 4.5v7h4z",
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
  readonly node: HTMLElement;
  private readonly release = element("button", "release");
  private readonly toggles = {
    lasso: iconButton("lasso", "Lasso", "Shift + drag", () => this.toggle("lasso")),
    turn: iconButton("turn", "Turn", "Alt + drag, or [ and ]", () => this.toggle("turn")),
  };

  private readonly store: Store;

  constructor(store: Store, zoom: Zoom) {
    this.store = store;
    this.release.title = "A double click releases one point";
    this.release.onclick = () => store.loop.send({ type: "release", points: null });
    this.node = element(
      "div",
      "tools",
      this.release,
      this.toggles.lasso,
      this.toggles.turn,
      iconButton("flip", "Flip", "F", () => store.turn(FLIP)),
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
    const pins = this.store.scene.locked ? 0 : (this.store.parts.map?.pinned.length ?? 0);
    setText(this.release, pins ? `Release ${counted(pins, "pin")}` : "");
  }
}
