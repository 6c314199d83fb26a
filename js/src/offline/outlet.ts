/** The Download menu, and the notebook's picture. Mirrors mdswidget/widget/sharing/outlet.py. */

import { element } from "../dom";
import style from "./outlet.css";
import { keepPicture } from "./picture";

interface Request {
  type: "download";
  name: string;
  id: number;
}

interface Model {
  get(name: "files"): Record<string, string>;
  get(name: "edition"): number;
  on(event: string, callback: (request: Request, buffers: DataView<ArrayBuffer>[]) => void): void;
  off(event: string, callback: unknown): void;
  send(content: unknown, callbacks?: undefined, buffers?: ArrayBuffer[]): void;
}

const LINK_LIFETIME = 60_000;

function saveAs(name: string, bytes: DataView<ArrayBuffer>): void {
  const link = element("a", "link");
  link.href = URL.createObjectURL(new Blob([bytes]));
  link.download = name;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), LINK_LIFETIME);
}

function render({ model, el }: { model: Model; el: HTMLElement }): () => void {
  const title = element("summary", "download-title", "Download");
  const list = element("div", "download-list");
  const menu = element("details", "download", title, list);
  // Every view hears every answer, and only the one that asked may save it.
  const awaited = new Set<number>();
  const showWaiting = () => title.replaceChildren(awaited.size ? "Preparing…" : "Download");
  for (const [name, label] of Object.entries(model.get("files"))) {
    const item = element("button", "download-item", label);
    item.onclick = () => {
      const request: Request = { type: "download", name, id: Math.floor(Math.random() * 2 ** 31) };
      awaited.add(request.id);
      model.send(request);
      menu.open = false;
      title.focus();
      showWaiting();
    };
    list.append(item);
  }
  const receive = ({ name, id }: Request, [bytes]: DataView<ArrayBuffer>[]) => {
    if (awaited.delete(id) && bytes) saveAs(name, bytes);
    showWaiting();
  };
  const dismiss = (event: Event) => {
    if (!event.composedPath().includes(menu)) menu.open = false;
  };
  menu.onkeydown = (event) => {
    // The notebook would take Enter and the space bar for itself.
    if (["Enter", " ", "Escape"].includes(event.key)) event.stopPropagation();
    if (event.key === "Escape") menu.open = false;
  };
  menu.dataset.lmSuppressShortcuts = "true";
  el.append(element("style", "style", style), menu);

  const picture = keepPicture(el, (png) => model.send({ type: "picture" }, undefined, png));
  const outdate = () => model.get("edition") && picture.outdate();
  model.on("msg:custom", receive);
  model.on("change:edition", outdate);
  document.addEventListener("pointerdown", dismiss, true);
  outdate();
  return () => {
    picture.stop();
    model.off("msg:custom", receive);
    model.off("change:edition", outdate);
    document.removeEventListener("pointerdown", dismiss, true);
  };
}

export default { render };
