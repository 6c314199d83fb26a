/** A bar to drag for each feature. Mirrors mdswidget/widget/panels/weights.py. */

import { counted, element, formatNumber, setText } from "../dom.ts";

export interface WeightsHost {
  get(name: "names"): string[];
  get(name: "weights"): number[];
  set(name: "weights", weights: number[]): void;
  save_changes(): void;
  on(event: "change:weights", callback: () => void): void;
  off(event: "change:weights", callback: () => void): void;
}

/** With more features than this there is a search box, and the heaviest come first. */
const FEW = 16;

/** A bar's length is the root of its weight: the factor by which its feature is stretched. */
class Bar {
  readonly slider = element("input", "weight-bar");
  readonly figure = element("span", "weight-figure");
  readonly node: HTMLElement;

  constructor(name: string) {
    Object.assign(this.slider, { type: "range", min: "0", step: "any", ariaLabel: name });
    this.node = element("div", "weight", element("span", "weight-name", name));
    this.node.append(this.slider, this.figure);
    this.node.title = name;
  }

  get weight(): number {
    return Number((this.slider.valueAsNumber ** 2).toPrecision(3));
  }

  show(weight: number, heaviest: number): void {
    this.slider.max = String(Math.sqrt(heaviest));
    this.slider.valueAsNumber = Math.sqrt(weight);
    this.slider.style.setProperty("--length", `${100 * Math.sqrt(weight / heaviest)}%`);
    this.slider.ariaValueText = weight > 0 && weight < 0.01 ? "< 0.01" : formatNumber(weight);
    setText(this.figure, this.slider.ariaValueText);
  }
}

export function showWeightBars(host: WeightsHost, el: HTMLElement): () => void {
  const names = host.get("names");
  const bars = names.map((name) => new Bar(name));
  const list = element("div", "weights", ...bars.map((bar) => bar.node));
  const search = element("input", "weight-search");
  const count = element("span", "aside");
  const root = element("div", "view", list);
  Object.assign(search, { type: "search", placeholder: "Find a feature", ariaLabel: "Feature" });
  if (names.length > FEW) root.prepend(element("div", "weight-tools", search, count));
  el.append(root);

  let shown: number[] = [];
  let heaviest = 1;

  const filter = () => {
    const wanted = search.value.trim().toLowerCase();
    for (const [i, bar] of bars.entries())
      bar.node.hidden = !names[i].toLowerCase().includes(wanted);
    const found = bars.filter((bar) => !bar.node.hidden).length;
    setText(count, `${wanted ? `${found} of ` : ""}${counted(names.length, "feature")}`);
  };

  const update = () => {
    const weights = host.get("weights");
    // Bars keep their places and their scale under the hand that moves them.
    if (weights.every((weight, i) => weight === shown[i])) return;
    shown = weights;
    // A full bar outweighs all the other features together.
    heaviest = weights.reduce((most, weight) => Math.max(most, weight), names.length + 2);
    for (const [i, bar] of bars.entries()) bar.show(weights[i], heaviest);
    if (names.length <= FEW) return;
    const order = [...bars.keys()].sort((a, b) => weights[b] - weights[a]);
    list.replaceChildren(...order.map((i) => bars[i].node));
    list.scrollTop = 0;
  };

  for (const [i, bar] of bars.entries()) {
    bar.slider.oninput = () => {
      shown = shown.map((weight, other) => (other === i ? bar.weight : weight));
      bar.show(shown[i], heaviest);
      // The widget manager sends only the latest value, once the kernel has handled the last.
      host.set("weights", shown);
      host.save_changes();
    };
  }
  search.oninput = filter;
  host.on("change:weights", update);
  update();
  filter();
  return () => host.off("change:weights", update);
}
