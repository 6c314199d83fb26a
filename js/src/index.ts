/** The anywidget entry: one store for each widget, and its plots and readout for each view. */

import controlStyle from "./controls.css";
import { element } from "./dom";
import { type GalleryHost, showGallery } from "./gallery/gallery";
import type { Host } from "./link/link";
import panelStyle from "./panels.css";
import { CloudPlot } from "./plots/cloud/plot";
import { ConfigurationPlot } from "./plots/configuration/plot";
import { ShepardPlot } from "./plots/shepard/plot";
import { Readout } from "./readout";
import { Store } from "./store";
import plotStyle from "./style.css";
import { readTheme, watchTheme } from "./theme";

function show(store: Store, el: HTMLElement): () => void {
  const root = element("div", "view");
  const plots = [new ConfigurationPlot(store), new CloudPlot(store), new ShepardPlot(store)];
  const readout = new Readout(store);
  root.append(element("div", "plots", ...plots.map((plot) => plot.node)), readout.node);
  el.append(element("style", "style", plotStyle, controlStyle, panelStyle), root);

  const update = () => {
    root.setAttribute("aria-busy", String(store.traffic !== "rest"));
    readout.update();
    for (const plot of plots) plot.update();
  };
  const restyle = () => {
    if (!root.isConnected) return;
    const theme = readTheme(root);
    root.style.setProperty("--mds-highlight", theme.highlight);
    for (const plot of plots) plot.restyle(theme);
  };
  // A view is built before it is attached, so its theme is first known when it gets a size.
  const sizes = new ResizeObserver(restyle);
  for (const plot of plots) sizes.observe(plot.canvas);
  const undo = [store.subscribe(update), watchTheme(restyle), store.link.join()];
  update();
  return () => {
    sizes.disconnect();
    for (const step of undo) step();
  };
}

export default () => {
  let store: Store;
  // A gallery is a widget of its own, so that it can sit in a panel, but it shares this bundle.
  let gallery: GalleryHost | null = null;
  return {
    initialize({ model }: { model: Host }): void {
      if (model.get("scene")) store = new Store(model);
      else gallery = model as unknown as GalleryHost;
    },
    render: ({ el }: { el: HTMLElement }) => (gallery ? showGallery(gallery, el) : show(store, el)),
  };
};
