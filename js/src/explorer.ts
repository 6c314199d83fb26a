/** What is done to the whole explorer, ipywidgets' controls included. */

/** Saving the notebook and running the cell work from anywhere. */
function isForTheNotebook({ key, ctrlKey, metaKey, shiftKey }: KeyboardEvent): boolean {
  const command = ctrlKey || metaKey;
  return (key === "s" && command) || (key === "Enter" && (command || shiftKey));
}

function keep(event: KeyboardEvent): void {
  if (!isForTheNotebook(event)) event.stopPropagation();
}

/** ipywidgets would report the Enter first, and the text that it is to enter afterwards. */
function commitText({ key, target }: KeyboardEvent): void {
  if (key === "Enter" && target instanceof Element && target.matches(".widget-text input")) {
    target.dispatchEvent(new Event("change", { bubbles: true }));
  }
}

/** Or JupyterLab would take M in a menu to make the cell Markdown, and Down to leave it. */
export function confineKeys(explorer: HTMLElement): void {
  explorer.addEventListener("keydown", keep);
  explorer.addEventListener("keydown", commitText, { capture: true });
}

/** The plots stay, to be looked at. */
export function disableControls(explorer: HTMLElement): void {
  if (!explorer.matches(".mds-explorer")) return;
  for (const part of explorer.children as Iterable<HTMLElement>) {
    if (part.inert || part.querySelector(".mds-plots")) continue;
    part.inert = true;
    for (const control of part.querySelectorAll("button, input, select")) {
      control.setAttribute("disabled", "");
    }
    for (const control of part.querySelectorAll("[role=slider], summary")) {
      control.ariaDisabled = "true";
    }
  }
}
