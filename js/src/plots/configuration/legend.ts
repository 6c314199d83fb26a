/** The legends of colours, shapes, sizes and overlays. A class's entry selects its points. */

import { counted, element, watchValues } from "../../dom.ts";
import { keyEntries } from "../../overlays/key.ts";
import { symbolPath } from "../../overlays/symbols.ts";
import type { Colors, Encoding, Sizes } from "../../overlays/types.ts";
import type { Store } from "../../store.ts";
import { pointColors, type Theme } from "../../theme.ts";

const SVG = "http://www.w3.org/2000/svg";
/** With more classes than this, the legend is a column that scrolls. */
const MOST_IN_ROWS = 16;
const MOST_ENTRIES = 1000;

interface Classes {
  codes: Int32Array;
  totals: number[];
  buttons: HTMLElement[];
}

function swatch(color: string, symbol = 0, radius = 4.5): SVGElement {
  const side = Math.ceil(2 * Math.max(5, radius));
  const picture = document.createElementNS(SVG, "svg");
  const path = picture.appendChild(document.createElementNS(SVG, "path"));
  picture.setAttribute("class", "mds-swatch");
  picture.setAttribute("viewBox", `${-side / 2} ${-side / 2} ${side} ${side}`);
  picture.style.width = picture.style.height = `${side}px`;
  path.setAttribute("d", symbolPath(symbol, radius));
  path.style.fill = color;
  return picture;
}

/** One variable's entries, which wrap together. */
const legendOf = (name: string, ...entries: Node[]) =>
  element("div", "one-legend", element("span", "legend-name", name), ...entries);

/** How many of these points are in each class. */
function tally(codes: Int32Array, classes: number, points: Iterable<number>): number[] {
  const counts = new Array<number>(classes).fill(0);
  for (const i of points) if (codes[i] >= 0) counts[codes[i]]++;
  return counts;
}

/** Which classes are selected, if the selection is made of whole classes; or else none. */
export function wholeClasses(codes: Int32Array, totals: number[], selected: Int32Array): boolean[] {
  const whole = tally(codes, totals.length, selected).map(
    (count, i) => count > 0 && count === totals[i],
  );
  const covered = totals.reduce((sum, total, i) => sum + (whole[i] ? total : 0), 0);
  return whole.map((is) => is && covered === selected.length);
}

export class Legend {
  readonly node = element("div", "legend");
  /** Whether the selection is made of whole classes, which are then shown alone. */
  isolating = false;
  private readonly ofPoints = element("div", "entries");
  private readonly ofLayers = element("div", "entries");
  private classes: Classes[] = [];
  private readonly pointsChanged = watchValues();
  private readonly layersChanged = watchValues();
  private readonly selectionChanged = watchValues();
  private readonly store: Store;

  constructor(store: Store) {
    this.store = store;
    this.node.append(this.ofPoints, this.ofLayers);
  }

  /** `radius` is that of a usual point, in pixels. */
  update(theme: Theme, radius: number): void {
    const { encoding, selected } = this.store;
    const { colors, shapes, sizes } = encoding;
    const layers = [...this.store.layers.values()];
    const keyed = sizes?.key.length
      ? [JSON.stringify(sizes.key), sizes.name, radius.toFixed(1)]
      : [];
    const coloured = colors?.categories ? [colors] : [colors?.name, String(colors?.ends)];
    if (this.pointsChanged([theme.dark, shapes, ...coloured, ...keyed])) {
      this.classes = [];
      this.ofPoints.replaceChildren(...this.entries(theme, encoding, radius));
      this.node.classList.toggle(
        "mds-long",
        this.classes.some(({ buttons }) => buttons.length > MOST_IN_ROWS),
      );
    }
    if (this.layersChanged([theme.dark, JSON.stringify(layers.map((l) => [l.keyTitle, l.key]))])) {
      const keys = layers.map((layer) => keyEntries(layer, theme)).filter((key) => key.length);
      this.ofLayers.replaceChildren(...keys.map((key) => element("div", "one-legend", ...key)));
    }
    this.node.toggleAttribute("hidden", !this.ofPoints.firstChild && !this.ofLayers.firstChild);
    if (!this.selectionChanged([selected, this.classes])) return;
    this.isolating = false;
    for (const { codes, totals, buttons } of this.classes) {
      const whole = wholeClasses(codes, totals, selected);
      this.isolating ||= whole.includes(true);
      for (const [code, button] of buttons.entries()) button.ariaPressed = String(whole[code]);
    }
  }

  private entries(theme: Theme, { colors, shapes, sizes }: Encoding, radius: number): Node[] {
    const [missing, ...fills] = pointColors(theme, colors);
    const merged =
      shapes &&
      colors?.categories &&
      shapes.name === colors.name &&
      String(shapes.categories) === String(colors.categories);
    const legends: HTMLElement[] = [];
    if (colors?.categories) {
      const look = (code: number) => swatch(fills[code], merged ? shapes.symbols[code] : 0);
      legends.push(this.ofClasses(colors.name, colors.codes, colors.categories, look));
    } else if (colors) legends.push(ofRamp(colors, fills));
    if (colors?.codes.includes(-1))
      legends[0].append(element("span", "entry", swatch(missing), "missing"));
    if (shapes && !merged) {
      const look = (code: number) => swatch(theme.ink, shapes.symbols[code]);
      legends.push(this.ofClasses(shapes.name, shapes.codes, shapes.categories, look));
    }
    return sizes?.key.length ? [...legends, ofSizes(sizes, theme, radius)] : legends;
  }

  private ofClasses(
    name: string,
    codes: Int32Array,
    categories: string[],
    look: (code: number) => Node,
  ): HTMLElement {
    const totals = tally(codes, categories.length, codes.keys());
    const buttons = categories.slice(0, MOST_ENTRIES).map((category, code) => {
      const button = element(
        "button",
        "entry",
        look(code),
        element("span", "entry-text", category),
      );
      const count = counted(totals[code], "point");
      button.title = `${category}: ${count}. Click to show them alone, or with Shift to add them.`;
      button.onclick = ({ shiftKey }) => this.pick(codes, totals, code, shiftKey);
      // With Shift down, JupyterLab would select cells.
      button.onmousedown = (event) => event.shiftKey && event.stopPropagation();
      return button;
    });
    this.classes.push({ codes, totals, buttons });
    const more = categories.length - buttons.length;
    return legendOf(
      name,
      ...buttons,
      ...(more ? [element("span", "entry", `and ${more} more`)] : []),
    );
  }

  /** A second click lets the class go again. */
  private pick(codes: Int32Array, totals: number[], code: number, adding: boolean): void {
    const before = wholeClasses(codes, totals, this.store.selected);
    const alone = before[code] && before.filter(Boolean).length === 1;
    const wanted = before.map((on, i) => (i === code ? (adding ? !on : !alone) : on && adding));
    this.store.select(codes.keys().filter((i) => wanted[codes[i]]));
  }
}

function ofRamp({ name, ends }: Colors, fills: string[]): HTMLElement {
  const ramp = element("span", "ramp");
  ramp.style.background = `linear-gradient(to right, ${fills.join()})`;
  return legendOf(name, element("span", "entry", ends?.[0] ?? "", ramp, ends?.[1] ?? ""));
}

function ofSizes({ name, key }: Sizes, theme: Theme, radius: number): HTMLElement {
  const entry = ([text, times]: Sizes["key"][0]) =>
    element("span", "entry", swatch(theme.muted, 0, radius * times), text);
  return legendOf(name, ...key.map(entry));
}
