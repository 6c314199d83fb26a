/** A row of small maps to click on. Mirrors mdswidget/widget/panels/gallery.py. */

import { element } from "../dom.ts";
import { type Packed, unpack } from "../link/codec.ts";
import type { Colors } from "../overlays/types.ts";
import { readTheme, watchTheme } from "../theme.ts";
import { type Card, drawMap, drawShepard } from "./thumbnails.ts";

export interface GalleryHost {
  get(name: "gallery"): Packed;
  on(event: "change:gallery", callback: () => void): void;
  off(event: "change:gallery", callback: () => void): void;
  send(content: { name: string }): void;
}

export function showGallery(host: GalleryHost, el: HTMLElement): () => void {
  const root = element("div", "gallery");
  root.classList.add("mds-view");
  el.append(root);
  // Buttons are kept, or a map that arrives would take away a click or the focus.
  const buttons = new Map<string, HTMLButtonElement>();
  const buttonFor = ({ name }: Card) => {
    const button = buttons.get(name) ?? element("button", "card");
    button.onclick = () => host.send({ name });
    buttons.set(name, button);
    return button;
  };

  const update = () => {
    if (!root.isConnected) return;
    const theme = readTheme(root);
    const { cards, colors } = unpack<{ cards: Card[]; colors: Colors | null }>(host.get("gallery"));
    const shown = cards.map(buttonFor);
    if (shown.length !== root.children.length || shown.some((b, i) => b !== root.children[i])) {
      root.replaceChildren(...shown);
    }
    for (const [i, card] of cards.entries()) {
      const [map, shepard] = [element("canvas", "thumbnail"), element("canvas", "thumbnail")];
      const figures = card.figures.map(([name, value]) =>
        element("span", "figure", element("span", "aside", name), value),
      );
      shown[i].disabled = !card.points;
      shown[i].ariaLabel = shown[i].title = card.title;
      shown[i].ariaPressed = String(card.current);
      shown[i].replaceChildren(
        element("span", "title", card.title),
        element("span", "thumbnails", map, ...(card.shepard ? [shepard] : [])),
        ...figures,
      );
      drawMap(map, theme, card, colors);
      drawShepard(shepard, theme, card);
    }
  };
  const sizes = new ResizeObserver(() => requestAnimationFrame(update));
  sizes.observe(root);
  host.on("change:gallery", update);
  const stopWatching = watchTheme(update);
  return () => {
    sizes.disconnect();
    host.off("change:gallery", update);
    stopWatching();
  };
}
