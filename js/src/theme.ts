/** Colours for the canvases, which cannot use the page's CSS variables directly. */

import { hsl } from "d3-color";
import { interpolateViridis } from "d3-scale-chromatic";
import type { Coloring, Role } from "./link/messages.ts";
import type { Colors } from "./overlays/types.ts";

export interface Theme extends Record<Role, string> {
  background: string;
  grid: string;
  font: string;
  dark: boolean;
  /** Whether the reader has asked for no animation. */
  calm: boolean;
  categories: string[];
}

// Okabe and Ito's colours, then some of Paul Tol's: both sets suit colour-blind readers.
const LIGHT = "0072b2 e69f00 009e73 cc79a7 56b4e9 d55e00 332288 999933 882255 555555";
const DARK = "56b4e9 e69f00 00b386 cc79a7 3f7fd9 e8702a b3a6ff f0e442 e0507a cccccc";
const RAMP_STEPS = 64;

export function readTheme(root: HTMLElement): Theme {
  const style = getComputedStyle(root);
  const read = (name: string) => style.getPropertyValue(`--mds-${name}`).trim();
  const dark = hsl(style.backgroundColor).l < 0.5;
  const categories = (dark ? DARK : LIGHT).split(" ").map((hex) => `#${hex}`);
  return {
    background: style.backgroundColor,
    ink: read("ink"),
    muted: read("muted"),
    grid: dark ? "#ffffff18" : "#00000012",
    font: style.fontFamily,
    accent: categories[0],
    highlight: dark ? "#ff9d45" : "#d55e00",
    long: dark ? "#ff8a5c" : "#d55e00",
    short: dark ? "#56b4e9" : "#0072b2",
    dark,
    calm: matchMedia("(prefers-reduced-motion: reduce)").matches,
    categories,
  };
}

/** JupyterLab and VS Code both mark a change of theme on the body. Returns the way to stop. */
export function watchTheme(changed: () => void): () => void {
  const observer = new MutationObserver(changed);
  observer.observe(document.body, { attributeFilter: ["data-jp-theme-name", "class"] });
  const scheme = matchMedia("(prefers-color-scheme: dark)");
  scheme.addEventListener("change", changed);
  // JupyterLab marks the body before the theme's style sheet has arrived.
  const loaded = ({ target }: Event) => target instanceof HTMLLinkElement && changed();
  document.addEventListener("load", loaded, true);
  return () => {
    observer.disconnect();
    document.removeEventListener("load", loaded, true);
    scheme.removeEventListener("change", changed);
  };
}

export function roleColor(theme: Theme, color: Role | number): string {
  return typeof color === "number"
    ? theme.categories[color % theme.categories.length]
    : theme[color];
}

/** The colour of each code. */
export function palette(theme: Theme, coloring: Coloring | null): string[] {
  if (!coloring) return [theme.accent];
  if ("categories" in coloring) return coloring.categories.map((_, i) => roleColor(theme, i));
  // The end of the ramp that would fade into the background is left out.
  const [from, to] = theme.dark ? [0.2, 1] : [0, 0.92];
  return Array.from({ length: RAMP_STEPS }, (_, i) =>
    interpolateViridis(from + ((to - from) * i) / (RAMP_STEPS - 1)),
  );
}

/** The colour of each code, after that of a missing value: so look up `code + 1`. */
export function pointColors(theme: Theme, colors: Colors | null): string[] {
  return [theme.muted, ...(colors ? (theme.dark ? colors.dark : colors.light) : [theme.accent])];
}
