/** One view of a store: the plots, and the read-out under them. */

import controlStyle from "./controls.css";
import { element } from "./dom.ts";
import { confineKeys, disableControls } from "./explorer.ts";
import overlayStyle from "./overlays/overlays.css";
import panelStyle from "./panels.css";
import { CloudPlot } from "./plots/cloud/plot.ts";
import { ConfigurationPlot } from "./plots/configuration/plot.ts";
import { ShepardPlot } from "./plots/shepard/plot.ts";
import { Readout } from "./readout.ts";
import type { Store } from "./store.ts";
import plotStyle from "./style.css";
import { readTheme, watchTheme } from "./theme.ts";

/** Returns the way to take the view down. */
export function show(store: Store, el: HTMLElement): () => void {
  const root = element("div", "view");
  const plots = [new ConfigurationPlot(store), new CloudPlot(store), new ShepardPlot(store)];
  const readout = new Readout(store);
  root.append(element("div", "plots", ...plots.map((plot) => plot.node)), readout.node);
  el.append(element("style", "style", plotStyle, controlStyle, overlayStyle, panelStyle), root);

  // A view is built before it is attached, so what surrounds it is known once it has a size.
  const surroundings = () => root.closest<HTMLElement>(".mds-explorer") ?? root;
  const update = () => {
    const busy = String(["busy", "stalled"].includes(store.traffic));
    if (root.ariaBusy !== busy) root.ariaBusy = busy;
    if (store.traffic === "gone") disableControls(surroundings());
    readout.update();
    for (const plot of plots) plot.update();
  };
  const restyle = () => {
    if (!root.isConnected) return;
    confineKeys(surroundings());
    update();
    const theme = readTheme(root);
    root.style.setProperty("--mds-highlight", theme.highlight);
    for (const plot of plots) plot.restyle(theme);
  };
  const sizes = new ResizeObserver(restyle);
  for (const plot of plots) sizes.observe(plot.canvas);
  const undo = [store.subscribe(update), watchTheme(restyle), store.loop.join()];
  update();
  return () => {
    sizes.disconnect();
    for (const step of undo) step();
  };
}
