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
  const title = element("button", "download-title", "Download");
  const list = element("div", "download-list");
  const menu = element("div", "download", title, list);
  // A popover is drawn above everything, where no box of the host can clip it.
  list.popover = "auto";
  title.popoverTargetElement = list;
  title.onclick = () => {
    const { right, top } = title.getBoundingClientRect();
    const { clientWidth, clientHeight } = document.documentElement;
    list.style.inset = `auto ${clientWidth - right}px ${clientHeight - top}px auto`;
  };
  // Every view hears every answer, and only the one that asked may save it.
  const awaited = new Set<number>();
  const update = () => {
    title.disabled = !model.comm_live;
    title.title = title.disabled
      ? "The kernel that held this map is gone. Run the cell again."
      : "";
    title.replaceChildren(awaited.size && !title.disabled ? "Preparing…" : "Download");
  };
  for (const [name, label] of Object.entries(model.get("files") as Record<string, string>)) {
    const item = element("button", "download-item", label);
    item.onclick = () => {
      const request: Request = { name, id: Math.floor(Math.random() * 2 ** 31) };
      awaited.add(request.id);
      model.send(request);
      list.hidePopover();
      update();
    };
    list.append(item);
  }
  const receive = ({ name, id }: Request, [bytes]: DataView<ArrayBuffer>[]) => {
    if (awaited.delete(id) && bytes) saveAs(name, bytes);
    update();
  };
  // The notebook would take Enter and the space bar for itself.
  menu.onkeydown = (event) => event.stopPropagation();
  menu.dataset.lmSuppressShortcuts = "true";
  el.append(element("style", "style", style), menu);

  const changes = "comm_live_update comm:close";
  model.on("msg:custom", receive);
  model.on(changes, update);
  update();
  return () => {
    model.off("msg:custom", receive);
    model.off(changes, update);
  };
}

export default onChannel((model) => (el) => show(model, el));
