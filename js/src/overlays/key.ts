/** A layer's entries in the legend. */

import { element } from "../dom.ts";
import type { Theme } from "../theme.ts";
import { colorOf } from "./items.ts";
import { symbolPath } from "./symbols.ts";
import type { Layer, Look } from "./types.ts";

const SVG = "http://www.w3.org/2000/svg";
const LINE = "M-10 0H10";
const PATHS = { arrows: `${LINE}M6 -3L10 0L6 3`, polygons: "M-9 -4H9V4H-9Z" };

function sample({ kind, color, dash, symbol }: Look, theme: Theme): SVGElement {
  const picture = document.createElementNS(SVG, "svg");
  const path = picture.appendChild(document.createElementNS(SVG, "path"));
  picture.setAttribute("viewBox", "-11 -6 22 12");
  picture.setAttribute("class", "mds-key-sample");
  const outline = PATHS[kind as keyof typeof PATHS] ?? LINE;
  path.setAttribute("d", kind === "dots" ? symbolPath(symbol, 3) : outline);
  path.style.stroke = path.style.fill = colorOf(theme, color);
  path.style.fillOpacity = kind === "dots" ? "1" : kind === "polygons" ? "0.14" : "0";
  path.style.strokeDasharray = dash.join(" ");
  return picture;
}

export function keyEntries({ key, keyTitle }: Layer, theme: Theme): Node[] {
  const entries = key.map((entry) => {
    const node = element("span", "entry", entry.text);
    node.prepend(sample(entry, theme));
    return node;
  });
  return keyTitle
    ? [element("span", "layer-key", element("span", "legend-name", keyTitle), ...entries)]
    : entries;
}
