/** The widget's entry: one store for each widget, shown in each of its views. */

import { show } from "./canvas.ts";
import { KernelBackend } from "./link/canvas.ts";
import { onChannel } from "./link/channel.ts";
import { Store } from "./store.ts";

export default onChannel((channel) => {
  const store = new Store(new KernelBackend(channel));
  return (el) => show(store, el);
});
