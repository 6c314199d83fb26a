/** The Download menu. Mirrors mdswidget/widget/download_menu.py. */

import { element } from "../dom.ts";
import { type Channel, onChannel } from "../link/channel.ts";
import style from "./download.css";

interface Request {
  name: string;
  id: number;
}

const LINK_LIFETIME = 60_000;

function saveAs(name: string, bytes: DataView<ArrayBuffer>): void {
  const link = element("a", "link");
  link.href = URL.createObjectURL(new Blob([bytes]));
  link.download = name;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), LINK_LIFETIME);
}

function show(model: Channel, el: HTMLElement): () => void {
  const title = element("summary", "download-title", "Download");
  const list = element("div", "download-list");
  const menu = element("details", "download", title, list);
  // Every view hears every answer, and only the one that asked may save it.
  const awaited = new Set<number>();
  const update = () => {
    const live = model.comm_live;
    title.replaceChildren(awaited.size && live ? "Preparing…" : "Download");
    title.title = live ? "" : "The kernel that held this map is gone. Run the cell again.";
    title.ariaDisabled = String(!live);
    menu.open &&= live;
  };
  title.onclick = (event) => model.comm_live || event.preventDefault();
  for (const [name, label] of Object.entries(model.get("files") as Record<string, string>)) {
    const item = element("button", "download-item", label);
    item.onclick = () => {
      const request: Request = { name, id: Math.floor(Math.random() * 2 ** 31) };
      awaited.add(request.id);
      model.send(request);
      menu.open = false;
      title.focus();
      update();
    };
    list.append(item);
  }
  const receive = ({ name, id }: Request, [bytes]: DataView<ArrayBuffer>[]) => {
    if (awaited.delete(id) && bytes) saveAs(name, bytes);
    update();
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

  const changes = "comm_live_update comm:close";
  model.on("msg:custom", receive);
  model.on(changes, update);
  document.addEventListener("pointerdown", dismiss, true);
  update();
  return () => {
    model.off("msg:custom", receive);
    model.off(changes, update);
    document.removeEventListener("pointerdown", dismiss, true);
  };
}

export default onChannel((model) => (el) => show(model, el));
