/** A page's menu, sliders, buttons and overlay switches, named as they are in the notebook. */

import { element, setText, watchValues } from "../dom.ts";
import type { PageBackend } from "./backend.ts";
import { type Choice, type Contents, sameChoice } from "./contents.ts";
import { PLACING } from "./layers.ts";
import type { LiveMap } from "./live.ts";

type Setting = "dimensions" | "neighbours";

export class Controls {
  readonly above: HTMLElement;
  readonly below: HTMLElement;
  private readonly updates: (() => void)[] = [];
  private readonly contents: Contents;
  private readonly live: LiveMap;
  private readonly backend: PageBackend;
  /** The neighbours that were last asked for, which outlast a method that has none. */
  private neighbours: number | null;

  constructor(contents: Contents, live: LiveMap, backend: PageBackend) {
    this.contents = contents;
    this.live = live;
    this.backend = backend;
    this.neighbours = contents.maps.find((map) => map.neighbours !== null)?.neighbours ?? null;
    const descends = () => live.descends;
    const play = this.button("Pause", "Stop or start the descent", descends, () =>
      live.pause(!live.paused),
    );
    this.add(play, () => setText(play, live.paused ? "Play" : "Pause"));
    const driving = [
      play,
      this.button("Step", "Take one step downhill", descends, () => live.step()),
      this.button("Shuffle", "Start from a random map", descends, () => live.shuffle()),
    ];
    const buttons = element(
      "div",
      "page-buttons",
      ...(contents.module ? driving : []),
      this.button(
        "Undo",
        "Take back the last change",
        () => live.canUndo,
        () => live.undo(),
      ),
      this.button(
        "Reset",
        "Back to the fitted map, with no pins",
        () => true,
        () => live.reset(),
      ),
    );
    const sliders = [
      this.slider("Dimensions", "dimensions"),
      this.slider("Neighbours", "neighbours"),
    ];
    this.above = element("div", "page-row", this.menu(), ...sliders, buttons);
    const switches = Object.entries(contents.overlays).map(([name, title]) =>
      this.switch(name, title),
    );
    this.below = element(
      "div",
      "page-row",
      element("div", "page-switches", ...switches),
      this.placing(),
    );
  }

  update(): void {
    for (const update of this.updates) update();
  }

  private add<Node extends HTMLElement>(node: Node, update: () => void): Node {
    this.updates.push(update);
    return node;
  }

  private act(action: () => void): void {
    action();
    this.update();
    this.backend.wake();
  }

  private button(name: string, hint: string, enabled: () => boolean, action: () => void) {
    const button = element("button", "page-button", name);
    button.title = hint;
    button.onclick = () => this.act(action);
    return this.add(button, () => button.toggleAttribute("disabled", !enabled()));
  }

  private switch(name: string, title: string): HTMLElement {
    const { backend, live } = this;
    const toggle = () => {
      if (!backend.overlays.delete(name)) backend.overlays.add(name);
      else if (name === PLACING) live.endChallenge();
    };
    const button = this.button(title, "", () => backend.offers(name), toggle);
    return this.add(button, () => {
      const pressed = String(backend.overlays.has(name) && backend.offers(name));
      if (button.ariaPressed !== pressed) button.ariaPressed = pressed;
    });
  }

  private placing(): HTMLElement {
    const { backend, live } = this;
    const node = element(
      "div",
      "page-switches",
      this.button(
        "Scramble",
        "Scatter the points, and pause",
        () => true,
        () => live.scramble(),
      ),
      this.button(
        "Let the solver finish",
        "Descend from your map",
        () => live.placing,
        () => live.pause(false),
      ),
    );
    const shown = () => backend.overlays.has(PLACING) && live.descends;
    return this.add(node, () => node.toggleAttribute("hidden", !shown()));
  }

  /** A large export lacks some combinations, and then the control that moved has its way. */
  private choose(change: Partial<Choice>, moved?: Setting): void {
    const { maps } = this.contents;
    const now = this.live.state.stored;
    this.neighbours = change.neighbours ?? now.neighbours ?? this.neighbours;
    const wanted = { ...now, neighbours: this.neighbours, ...change };
    const gap = (map: Choice, name: Setting) => Math.abs((map[name] ?? 0) - (wanted[name] ?? 0));
    const distance = (map: Choice) => 100 * gap(map, "dimensions") + gap(map, "neighbours");
    const nearest = maps
      .filter((map) => map.name === wanted.name && !(moved && gap(map, moved)))
      .reduce((best, map) => (distance(map) <= distance(best) ? map : best));
    if (!sameChoice(nearest, now)) this.act(() => this.live.show(nearest, moved));
  }

  private menu(): HTMLElement {
    const menu = element("select", "menu", ...this.contents.names.map((name) => new Option(name)));
    menu.ariaLabel = "Method";
    menu.onchange = () => this.choose({ name: this.contents.names[menu.selectedIndex] });
    return this.add(element("label", "control", "Method", menu), () => {
      const index = this.contents.names.indexOf(this.live.state.stored.name);
      if (menu.selectedIndex !== index) menu.selectedIndex = index;
    });
  }

  /** Its stops are the values for which there is a map. */
  private slider(title: string, setting: Setting): HTMLElement {
    const [input, shown] = [element("input", "slider"), element("span", "value")];
    const node = element("label", "control", title, input, shown);
    const hasChanged = watchValues();
    let stops: number[] = [];
    input.type = "range";
    input.ariaLabel = title;
    input.oninput = () => this.choose({ [setting]: stops[input.valueAsNumber] }, setting);
    return this.add(node, () => {
      const { stored } = this.live.state;
      if (!hasChanged([stored])) return;
      const siblings = this.contents.maps.filter((map) => map.name === stored.name);
      stops = [...new Set(siblings.map((map) => map[setting] ?? 0))].sort((a, b) => a - b);
      node.hidden = stored[setting] === null;
      input.max = String(stops.length - 1);
      input.valueAsNumber = stops.indexOf(stored[setting] ?? 0);
      input.disabled = stops.length < 2;
      input.ariaValueText = shown.textContent = String(stored[setting]);
    });
  }
}
