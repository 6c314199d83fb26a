import { element } from "../../dom.ts";
import type { Coloring } from "../../link/messages.ts";
import type { Store } from "../../store.ts";

const MOST_ENTRIES = 12;

/** A ramp for values; for categories, buttons that select their points. */
export function legendEntries(store: Store, coloring: Coloring, colors: string[]): Node[] {
  const name = element("span", "legend-name", coloring.name);
  if ("ends" in coloring) {
    const ramp = element("span", "ramp");
    ramp.style.background = `linear-gradient(to right, ${colors.join()})`;
    const [low, high] = coloring.ends;
    return [name, element("span", "entry", low, ramp, high)];
  }
  const { categories, codes } = coloring;
  const entries = categories.slice(0, MOST_ENTRIES).map((category, code) => {
    const swatch = element("span", "swatch");
    swatch.style.background = colors[code];
    const entry = element("button", "entry", swatch, category);
    entry.title = "Select these points";
    entry.onclick = () => store.select([...codes.keys()].filter((i) => codes[i] === code));
    return entry;
  });
  const more = categories.length - entries.length;
  return [name, ...entries, ...(more ? [element("span", "entry", `and ${more} more`)] : [])];
}
