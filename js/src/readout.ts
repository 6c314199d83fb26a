/** The lines under the plots. Mirrors mdswidget/display/readout.py. */

import { element, onNewList, setText } from "./dom.ts";
import type { Store } from "./store.ts";

const STALLED = "Waiting for the kernel, which is busy or not connected";

/** Takes one line until it is opened. */
const note = (text: string) => element("details", "note", element("summary", "note-text", text));

/** Shows texts in a row, each after a dot, and whole on hovering if they are cut short. */
function inRow(node: HTMLElement) {
  return onNewList((texts) => {
    node.textContent = texts.map((text) => ` · ${text}`).join("");
    node.title = texts.join(" · ");
  });
}

function inColumn(node: HTMLElement, line: (text: string) => Node) {
  return onNewList((texts) => node.replaceChildren(...texts.filter(Boolean).map(line)));
}

export class Readout {
  private readonly headline = element("strong", "stress");
  private readonly conditions = element("span", "conditions");
  private readonly details = element("span", "details");
  private readonly activity = element("span", "activity");
  private readonly bar = element("progress", "progress");
  private readonly error = element("div", "error");
  private readonly captions = element("div", "captions");
  private readonly reading = element("div", "reading");
  private readonly notes = element("div", "notes");
  readonly node = element(
    "div",
    "readout",
    element(
      "div",
      "figures",
      this.headline,
      this.conditions,
      this.details,
      this.activity,
      this.bar,
    ),
    this.error,
    this.captions,
    this.reading,
    this.notes,
  );
  private readonly showConditions = inRow(this.conditions);
  private readonly showDetails = inRow(this.details);
  private readonly showCaptions = inColumn(this.captions, (text) =>
    element("div", "caption", text),
  );
  private readonly showReading = inColumn(this.reading, note);
  private readonly showNotes = inColumn(this.notes, note);
  private readonly store: Store;

  constructor(store: Store) {
    this.store = store;
    this.error.role = "alert";
    this.bar.ariaLabel = "Progress of the fit";
  }

  update(): void {
    const { parts, layers, traffic, refusal } = this.store;
    const { readout, status } = parts;
    const gone = traffic === "gone";
    setText(this.headline, readout?.headline ?? "");
    this.showConditions(readout?.conditions ?? []);
    this.showDetails(readout?.details ?? []);
    const waiting = status?.activity || (readout ? "" : "Starting");
    setText(this.activity, gone ? "" : traffic === "stalled" ? STALLED : waiting);
    const progress = gone ? null : (status?.progress ?? null);
    this.bar.toggleAttribute("hidden", progress === null);
    if (progress !== null) this.bar.value = progress;
    setText(this.error, (gone ? refusal : status?.error) ?? "");
    this.showCaptions([...layers.values()].map((layer) => layer.caption));
    this.showReading([readout?.reading ?? ""]);
    this.showNotes(readout?.notes ?? []);
  }
}
