/** The widget's entry: one store for each widget, shown in each of its views. */

import { show } from "./canvas.ts";
import { type GalleryHost, showGallery } from "./gallery/gallery.ts";
import { KernelBackend } from "./link/canvas.ts";
import { type Channel, onChannel } from "./link/channel.ts";
import { Store } from "./store.ts";

const start = (channel: Channel) => {
  if (!channel.get("scene")) return (el: HTMLElement) => showGallery(channel as GalleryHost, el);
  const store = new Store(new KernelBackend(channel));
  return (el: HTMLElement) => show(store, el);
};

// Until the gallery is a channel and the page a backend.
export default () => {
  const widget = onChannel(start)();
  let direct: ReturnType<typeof start> | undefined;
  return {
    // biome-ignore lint/suspicious/noExplicitAny: either kind of model
    initialize({ model }: { model: any }) {
      if (model.widget_manager && model.get("channel")) return widget.initialize({ model });
      direct = start(model);
    },
    render: ({ el }: { el: HTMLElement }) => (direct ? direct(el) : widget.render({ el })),
  };
};
