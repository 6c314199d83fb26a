/** Text enters the page only through text nodes, so a label can never become markup. */

export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  name: string,
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const node = document.createElement(tag);
  node.className = `mds-${name}`;
  node.append(...children);
  return node;
}

/** Leaves the page alone when the text is the same, which spares a layout in most frames. */
export function setText(node: HTMLElement, text: string): void {
  if (node.textContent !== text) node.textContent = text;
}

/** Makes a function that says whether its values differ from those of the call before. */
export function watchValues(): (values: unknown[]) => boolean {
  let last: unknown[] = [];
  return (values) => {
    const changed = values.length !== last.length || values.some((value, i) => value !== last[i]);
    last = values;
    return changed;
  };
}

/** Wraps `rebuild` so that it runs only for a list that differs from the last. */
export function onNewList(rebuild: (items: string[]) => void): (items: string[]) => void {
  const hasChanged = watchValues();
  return (items) => hasChanged(items) && rebuild(items);
}

const figures = new Intl.NumberFormat("en", { maximumSignificantDigits: 3 });
const whole = new Intl.NumberFormat("en", { maximumFractionDigits: 0 });

export function formatNumber(value: number): string {
  const size = Math.abs(value);
  if (size >= 1e7 || (size > 0 && size < 1e-4)) return value.toExponential(2);
  return (size >= 1000 ? whole : figures).format(value);
}

export function counted(count: number, noun: string): string {
  return `${whole.format(count)} ${noun}${count === 1 ? "" : "s"}`;
}

/** The text, cut short with an ellipsis if it has more characters than `most`. */
export function clipped(text: string, most: number): string {
  const letters = [...text.slice(0, 2 * most + 1)];
  return letters.length > most ? `${letters.slice(0, most - 1).join("")}…` : text;
}
