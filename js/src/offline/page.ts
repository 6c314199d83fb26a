/** An exported page: the widget's own plots, with compiled kernels in place of Python. */

import { show } from "../canvas.ts";
import { element, setText } from "../dom.ts";
import { Store } from "../store.ts";
import { PageBackend } from "./backend.ts";
import { readContents } from "./contents.ts";
import { Controls } from "./controls.ts";
import { LiveMap } from "./live.ts";
import { Kernels } from "./module.ts";
import style from "./page.css";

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

export async function showPage(bytes: ArrayBuffer): Promise<void> {
  const contents = readContents(bytes);
  const [holder, notice] = [element("div", "holder"), element("p", "notice", contents.notice)];
  document.body.append(element("style", "style", style), holder, notice);
  followTheme();
  if (frameElement) fitFrame(frameElement as HTMLElement);
  const { module } = contents;
  const kernels = await (module && Kernels.load(module).catch(() => null));
  if (module && !kernels) {
    setText(notice, "This map needs WebAssembly, which this browser or site does not allow.");
    return;
  }
  const live = new LiveMap(contents, kernels);
  const backend = new PageBackend(contents, live, () => controls.update());
  const controls: Controls = new Controls(contents, live, backend);
  holder.before(controls.above);
  show(new Store(backend), holder);
  holder.querySelector(".mds-plots")?.after(controls.below);
}
