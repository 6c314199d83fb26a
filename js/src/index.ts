/** The anywidget entry: one store for each widget, and two plots and a readout for each view. */

import controlStyle from "./controls.css";
import { element } from "./dom";
import type { Host } from "./link/link";
import { ConfigurationPlot } from "./plots/configuration/plot";
import { ShepardPlot } from "./plots/shepard/plot";
import { Readout } from "./readout";
import { Store } from "./store";
import plotStyle from "./style.css";
import { readTheme, watchTheme } from "./theme";

function show(store: Store, el: HTMLElement): () => void {
  const root = element("div", "view");
  const plots = [new ConfigurationPlot(store), new ShepardPlot(store)];
  const readout = new Readout(store);
  root.append(element("div", "plots", ...plots.map((plot) => plot.node)), readout.node);
  el.append(element("style", "style", plotStyle, controlStyle), root);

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
  return {
    initialize({ model }: { model: Host }): void {
      store = new Store(model);
    },
    render: ({ el }: { el: HTMLElement }) => show(store, el),
  };
};
