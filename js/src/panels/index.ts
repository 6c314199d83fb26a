/** The anywidget entry for the views inside panels. Mirrors mdswidget/widget/panels/views.py. */

import { type GalleryHost, showGallery } from "../gallery/gallery";

export default {
  render: ({ model, el }: { model: GalleryHost; el: HTMLElement }) => showGallery(model, el),
};
