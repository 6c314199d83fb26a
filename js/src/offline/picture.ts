/** A picture of the plots as they are on screen, taken once they have come to rest. */

const QUIET = 500;
const MARGIN = 8;
const MOST_PIXELS_ACROSS = 1200;
const LETTERED = ".mds-title, .mds-aside, .mds-legend, .mds-stress, .mds-details";

function compose(view: HTMLElement): HTMLCanvasElement {
  const whole = view.getBoundingClientRect();
  const bottom = view.querySelector(".mds-stress")?.getBoundingClientRect().bottom ?? whole.bottom;
  const scale = Math.min(devicePixelRatio, MOST_PIXELS_ACROSS / whole.width);
  const sheet = document.createElement("canvas");
  sheet.width = scale * (whole.width + 2 * MARGIN);
  sheet.height = scale * (bottom - whole.top + 2 * MARGIN);
  const pen = sheet.getContext("2d") as CanvasRenderingContext2D;
  pen.fillStyle = getComputedStyle(view).backgroundColor;
  pen.fillRect(0, 0, sheet.width, sheet.height);
  pen.scale(scale, scale);
  pen.translate(MARGIN - whole.left, MARGIN - whole.top);
  pen.textBaseline = "middle";
  for (const canvas of view.querySelectorAll("canvas")) {
    const { left, top, width, height } = canvas.getBoundingClientRect();
    if (canvas.width && canvas.height) pen.drawImage(canvas, left, top, width, height);
  }
  for (const swatch of view.querySelectorAll(".mds-swatch, .mds-ramp")) {
    const { left, top, width, height } = swatch.getBoundingClientRect();
    const colors = getComputedStyle(swatch).background.match(/rgb\([^)]*\)/g) ?? [];
    const fill = pen.createLinearGradient(left, 0, left + width, 0);
    for (const [i, color] of colors.entries())
      fill.addColorStop(i / (colors.length - 1 || 1), color);
    pen.fillStyle = fill;
    pen.fillRect(left, top, width, height);
  }
  const range = document.createRange();
  for (const block of view.querySelectorAll(LETTERED)) {
    const texts = document.createTreeWalker(block, NodeFilter.SHOW_TEXT);
    while (texts.nextNode()) {
      const text = texts.currentNode;
      range.selectNode(text);
      const { left, top, height } = range.getBoundingClientRect();
      const look = getComputedStyle(text.parentElement as Element);
      pen.font = `${look.fontWeight} ${look.fontSize} ${look.fontFamily}`;
      pen.fillStyle = look.color;
      if (height) pen.fillText(text.textContent ?? "", left, top + height / 2);
    }
  }
  return sheet;
}

/** `send` gets no buffer for a widget that is out of sight, whose plots may not be drawn. */
export function keepPicture(inside: HTMLElement, send: (png: ArrayBuffer[]) => void) {
  let timer = 0;
  const outdate = () => {
    clearTimeout(timer);
    timer = setTimeout(take, QUIET);
  };

  function take(): void {
    const view = inside.closest(".mds-explorer")?.querySelector<HTMLElement>(".mds-view");
    if (!view?.querySelector(".mds-stress")?.textContent) return;
    const { top, bottom, width } = view.getBoundingClientRect();
    const inSight = width > 0 && bottom > 0 && top < innerHeight;
    if (view.ariaBusy === "true" || (inSight && view.querySelector("[aria-busy=true]"))) outdate();
    else if (inSight)
      compose(view).toBlob(async (png) => send(png ? [await png.arrayBuffer()] : []));
    else send([]);
    // What the pointer lights up is not part of the map.
    if (view.matches(":hover")) view.addEventListener("pointerleave", outdate, { once: true });
  }

  return { outdate, stop: () => clearTimeout(timer) };
}
