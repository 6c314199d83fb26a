/** The entry for the views inside panels, each of which names its `kind`. */

import { onChannel } from "../link/channel.ts";
import { type GalleryHost, showGallery } from "./gallery.ts";
import { showWeightBars, type WeightsHost } from "./weight_bars.ts";

const VIEWS = { gallery: showGallery, weight_bars: showWeightBars };

type Host = { get(name: "kind"): keyof typeof VIEWS } & GalleryHost & WeightsHost;

export default onChannel<Host>((model) => (el) => VIEWS[model.get("kind")](model, el));
