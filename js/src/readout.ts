/** The lines under the plots: stress, work in progress, errors, captions and notes. */

import { element, onNewList, setText } from "./dom.ts";
import type { Store } from "./store.ts";

const STALLED = "Waiting for the kernel, which is busy or not connected";

export class Readout {
  private readonly stress = element("strong", "stress");
  private readonly details = element("span", "details");
  private readonly activity = element("span", "activity");
  private readonly bar = element("progress", "progress");
  private readonly error = element("div", "error");
  private readonly captions = element("div", "captions");
  private readonly notes = element("div", "notes");
  readonly node = element(
    "div",
    "readout",
    element("div", "figures", this.stress, this.details, this.activity, this.bar),
    this.error,
    this.captions,
    this.notes,
  );

  private readonly showCaptions = onNewList((captions) =>
    this.captions.replaceChildren(...captions.map((text) => element("div", "caption", text))),
  );

  // Each note takes one line until it is opened.
  private readonly showNotes = onNewList((notes) =>
    this.notes.replaceChildren(
      ...notes.map((text) => element("details", "note", element("summary", "note-text", text))),
    ),
  );

  private readonly store: Store;

  constructor(store: Store) {
    this.store = store;
    this.error.setAttribute("role", "alert");
    this.bar.setAttribute("aria-label", "Progress of the fit");
  }

  update(): void {
    const { parts, layers, traffic } = this.store;
    const { readout, status } = parts;
    const details = readout?.details.map((detail) => ` · ${detail}`).join("") ?? "";
    setText(this.stress, readout?.stress ?? "");
    setText(this.details, details);
    this.details.title = details.slice(3);
    const waiting = status?.activity || (readout ? "" : "Starting");
    setText(this.activity, traffic === "stalled" ? STALLED : waiting);
    const progress = status?.progress ?? null;
    this.bar.hidden = progress === null;
    if (progress !== null) this.bar.value = progress;
    setText(this.error, status?.error ?? "");
    this.showCaptions([...layers.values()].map((layer) => layer.caption));
    this.showNotes(readout?.notes ?? []);
  }
}
