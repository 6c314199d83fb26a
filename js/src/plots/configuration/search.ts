/** The box that finds points by their labels and texts. The backend searches, and selects. */

import { element, formatNumber } from "../../dom.ts";
import type { Store } from "../../store.ts";

/** Milliseconds without a key after which a text is searched for. */
const PAUSE = 200;

export class Search {
  private readonly input = element("input", "query");
  private readonly result = element("span", "result");
  readonly node = element("div", "search", this.input, this.result);
  private timer?: ReturnType<typeof setTimeout>;
  /** Which of the points found was last gone to. */
  private place = -1;
  private found?: Int32Array;
  private readonly store: Store;
  private readonly canvas: HTMLElement;

  constructor(store: Store, canvas: HTMLElement) {
    this.store = store;
    this.canvas = canvas;
    const { input } = this;
    this.node.hidden = true;
    this.result.ariaLive = "polite";
    input.type = "search";
    input.ariaLabel = input.placeholder = "Find by label or text";
    input.title = "Enter goes to each point in turn, and Escape closes the box";
    input.oninput = () => {
      clearTimeout(this.timer);
      this.timer = setTimeout(() => this.ask(), PAUSE);
    };
    input.onkeydown = (event) => {
      if (event.key === "Escape") this.close();
      else if (event.key === "Enter" && !event.shiftKey) this.timer ? this.ask() : this.next();
      else return;
      event.preventDefault();
    };
  }

  open(): void {
    this.node.hidden = false;
    this.input.select();
    this.input.focus({ preventScroll: true });
  }

  toggle(): void {
    if (this.node.hidden) this.open();
    else this.close();
  }

  private close(): void {
    this.node.hidden = true;
    this.store.hover(null);
    this.canvas.focus({ preventScroll: true });
  }

  private ask(): void {
    clearTimeout(this.timer);
    this.timer = undefined;
    const text = this.input.value.trim();
    this.store.hover(null);
    if (text) this.store.loop.send({ type: "search", text });
    else {
      this.result.textContent = "";
      this.store.select([]);
    }
  }

  private next(): void {
    const { found } = this;
    if (!found?.length) return;
    this.place = (this.place + 1) % found.length;
    this.result.textContent = `${this.place + 1} of ${formatNumber(found.length)}`;
    this.store.goTo(found[this.place]);
  }

  update(): void {
    const { found } = this.store.parts;
    if (found === this.found) return;
    [this.found, this.place] = [found, -1];
    const count = found?.length ? formatNumber(found.length) : "none";
    this.result.textContent = this.input.value.trim() ? `${count} found` : "";
  }
}
