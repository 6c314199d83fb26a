/** The method menu and the sliders of an exported page, which move among its stored maps. */

import { element } from "../dom";
import type { Choice, Contents, StoredMap } from "./contents";

type Setting = "n_components" | "n_neighbors";

/** Its stops are the values for which there is a map. */
class Slider {
  private readonly input = element("input", "slider");
  private readonly value = element("span", "value");
  private stops: number[] = [];
  readonly node: HTMLElement;

  constructor(
    title: string,
    readonly setting: Setting,
    moved: (value: number) => void,
  ) {
    this.node = element("label", "control", title, this.input, this.value);
    this.input.type = "range";
    this.input.ariaLabel = title;
    this.input.oninput = () => moved(this.stops[this.input.valueAsNumber]);
  }

  show(siblings: StoredMap[], shown: StoredMap): void {
    const value = shown[this.setting];
    this.node.hidden = value === null;
    this.stops = [...new Set(siblings.map((map) => map[this.setting] ?? 0))].sort((a, b) => a - b);
    this.input.max = String(this.stops.length - 1);
    this.input.valueAsNumber = this.stops.indexOf(value ?? 0);
    this.input.disabled = this.stops.length < 2;
    this.input.ariaValueText = this.value.textContent = String(value);
  }
}

export function chooser({ maps, methods }: Contents, show: (map: StoredMap) => void): HTMLElement {
  const counted = maps.find((map) => map.n_neighbors !== null);
  const wanted: Choice = { ...maps[0], n_neighbors: counted?.n_neighbors ?? null };
  const menu = element("select", "menu");
  menu.ariaLabel = "Method";
  menu.append(...Object.entries(methods).map(([name, title]) => new Option(title, name)));
  menu.value = wanted.method;
  const slider = (title: string, setting: Setting) =>
    new Slider(title, setting, (value) => {
      wanted[setting] = value;
      choose(setting);
    });
  const sliders = [slider("Dimensions", "n_components"), slider("Neighbours", "n_neighbors")];

  /** A large export lacks some combinations, and then the control that moved has its way. */
  function choose(moved?: Setting): void {
    const siblings = maps.filter((map) => map.method === menu.value);
    const gap = (map: Choice, name: Setting) => Math.abs((map[name] ?? 0) - (wanted[name] ?? 0));
    const distance = (map: Choice) => 100 * gap(map, "n_components") + gap(map, "n_neighbors");
    const shown = siblings
      .filter((map) => !moved || !gap(map, moved))
      .reduce((best, map) => (distance(map) < distance(best) ? map : best));
    for (const each of sliders) each.show(siblings, shown);
    show(shown);
  }

  menu.onchange = () => choose();
  choose();
  const method = element("label", "control", "Method", menu);
  return element("div", "chooser", method, ...sliders.map((each) => each.node));
}
