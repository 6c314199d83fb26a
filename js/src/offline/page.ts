/** An exported page: the widget's own plots, fed with stored maps in place of a kernel's. */

import { element } from "../dom";
import createWidget from "../index";
import type { Packed } from "../link/codec";
import type { Host } from "../link/link";
import { chooser } from "./chooser";
import { type Contents, readContents, type StoredMap, withBuffers } from "./contents";
import style from "./page.css";

class Shelf implements Host {
  private settled: Packed | null = null;
  private serial = 0;
  private changed = () => {};

  constructor(private readonly contents: Contents) {}

  get(name: "scene" | "settled"): Packed | null {
    const { scene, buffers } = this.contents;
    return name === "scene" ? withBuffers(scene, buffers) : this.settled;
  }

  on(event: string, callback: (...given: never[]) => void): void {
    if (event === "change:settled") this.changed = callback;
  }

  send(): void {}

  show(map: StoredMap): void {
    const { content, buffers } = withBuffers(map.parts, this.contents.buffers);
    // The author's selection is only where the reader's begins.
    const { selected, ...rest } = content as Record<string, unknown>;
    const parts = this.serial ? rest : { ...rest, selected };
    this.settled = { content: { serial: ++this.serial, parts, layers: {} }, buffers };
    this.changed();
  }
}

/** In a notebook the page takes the notebook's theme, and elsewhere the system's. */
function followTheme(): void {
  const outer = frameElement?.ownerDocument.body;
  const scheme = matchMedia("(prefers-color-scheme: dark)");
  const apply = () => {
    const light = outer?.dataset.jpThemeLight;
    document.body.classList.toggle("mds-dark", light ? light === "false" : scheme.matches);
  };
  scheme.addEventListener("change", apply);
  if (outer) new MutationObserver(apply).observe(outer, { attributes: true });
  apply();
}

function fitFrame(frame: HTMLElement): void {
  document.body.classList.add("mds-framed");
  new ResizeObserver(() => {
    frame.style.height = `${document.body.offsetHeight + 2}px`;
  }).observe(document.body);
}

export async function showPage(text: string): Promise<void> {
  const contents = await readContents(text);
  const [model, widget, el] = [new Shelf(contents), createWidget(), element("div", "holder")];
  const controls = chooser(contents, (map) => model.show(map));
  const notice = element("p", "notice", contents.notice);
  document.body.append(element("style", "style", style), controls, el, notice);
  followTheme();
  if (frameElement) fitFrame(frameElement as HTMLElement);
  widget.initialize({ model });
  widget.render({ el });
}
