/** Colours for the canvases, which cannot use the page's CSS variables directly. */

import { hsl } from "d3-color";
import type { Colors, Role } from "./overlays/types.ts";

export interface Theme extends Record<Role, string> {
  background: string;
  grid: string;
  font: string;
  dark: boolean;
  /** Whether the reader has asked for no animation. */
  calm: boolean;
}

export function readTheme(root: HTMLElement): Theme {
  const style = getComputedStyle(root);
  const read = (name: string) => style.getPropertyValue(`--mds-${name}`).trim();
  const dark = hsl(style.backgroundColor).l < 0.5;
  return {
    background: style.backgroundColor,
    ink: read("ink"),
    muted: read("muted"),
    grid: dark ? "#ffffff18" : "#00000012",
    font: style.fontFamily,
    accent: dark ? "#56b4e9" : "#0072b2",
    highlight: dark ? "#ff9d45" : "#d55e00",
    long: dark ? "#ff8a5c" : "#d55e00",
    short: dark ? "#56b4e9" : "#0072b2",
    dark,
    calm: matchMedia("(prefers-reduced-motion: reduce)").matches,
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

/** The colour of each code, after that of a missing value: so look up `code + 1`. */
export function pointColors(theme: Theme, colors: Colors | null): string[] {
  return [theme.muted, ...(colors ? (theme.dark ? colors.dark : colors.light) : [theme.accent])];
}
