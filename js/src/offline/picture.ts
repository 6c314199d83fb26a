/** Takes a picture of the plots when they rest. Mirrors mdswidget/widget/notebook_picture.py. */

import { element } from "../dom.ts";
import { type Channel, onChannel } from "../link/channel.ts";

const QUIET = 500;
const MARGIN = 8;
const TITLE_HEIGHT = 24;
const MOST_PIXELS_ACROSS = 1200;
const LETTERED = ".mds-title, .mds-aside, .mds-legend, .mds-stress, .mds-conditions, .mds-details";

function compose(view: HTMLElement, title: string): HTMLCanvasElement {
  const whole = view.getBoundingClientRect();
  const bottom = view.querySelector(".mds-stress")?.getBoundingClientRect().bottom ?? whole.bottom;
  const scale = Math.min(devicePixelRatio, MOST_PIXELS_ACROSS / whole.width);
  const sheet = document.createElement("canvas");
  sheet.width = scale * (whole.width + 2 * MARGIN);
  sheet.height = scale * (bottom - whole.top + 2 * MARGIN + TITLE_HEIGHT);
  const pen = sheet.getContext("2d") as CanvasRenderingContext2D;
  pen.fillStyle = getComputedStyle(view).backgroundColor;
  pen.fillRect(0, 0, sheet.width, sheet.height);
  pen.scale(scale, scale);
  pen.textBaseline = "middle";
  pen.font = `600 14px ${getComputedStyle(view).fontFamily}`;
  pen.fillStyle = getComputedStyle(view).color;
  pen.fillText(title, MARGIN, MARGIN + TITLE_HEIGHT / 2 - 2);
  pen.translate(MARGIN - whole.left, MARGIN + TITLE_HEIGHT - whole.top);
  for (const canvas of view.querySelectorAll("canvas")) {
    const { left, top, width, height } = canvas.getBoundingClientRect();
    if (canvas.width && canvas.height) pen.drawImage(canvas, left, top, width, height);
  }
  for (const shape of view.querySelectorAll<SVGPathElement>(".mds-legend svg path")) {
    const { fill, stroke } = getComputedStyle(shape);
    const path = new Path2D();
    path.addPath(new Path2D(shape.getAttribute("d") ?? ""), shape.getScreenCTM() ?? undefined);
    [pen.fillStyle, pen.strokeStyle] = [fill, stroke];
    if (fill !== "none") pen.fill(path);
    if (stroke !== "none") pen.stroke(path);
  }
  for (const ramp of view.querySelectorAll(".mds-ramp")) {
    const { left, top, width, height } = ramp.getBoundingClientRect();
    const colors = getComputedStyle(ramp).backgroundImage.match(/rgb\([^)]*\)/g) ?? [];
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

function keepPicture(model: Channel, el: HTMLElement): () => void {
  const place = `.${model.get("place")}`;
  el.append(element("style", "style", `${place} { display: none }`));
  let timer: ReturnType<typeof setTimeout> | undefined;
  let last = { figures: "", png: "" };
  const outdate = () => {
    clearTimeout(timer);
    timer = setTimeout(take, QUIET);
  };
  const changes = new MutationObserver(outdate);

  function take(): void {
    // Where the cell's second output is out of reach, a picture in it could not be hidden.
    if (!model.comm_live || !document.querySelector(place)) return;
    const view = el.closest(".mds-explorer")?.querySelector<HTMLElement>(".mds-view");
    const figures = view?.querySelector(".mds-stress")?.textContent;
    if (view) changes.observe(view, { attributeFilter: ["aria-busy"] });
    else outdate();
    if (!view || !figures || view.ariaBusy === "true") return;
    const { top, bottom, width } = view.getBoundingClientRect();
    const inSight = width > 0 && bottom > 0 && top < innerHeight;
    if (inSight && view.querySelector("[aria-busy=true]")) {
      outdate();
      return;
    }
    // What the pointer lights up is not part of the map.
    const pointedAt = view.matches(":hover");
    if (pointedAt) view.addEventListener("pointerleave", outdate, { once: true });
    if (figures === last.figures && (pointedAt || !inSight)) return;
    // Plots that are out of sight may not be drawn, so the kernel draws them.
    const png = inSight
      ? compose(view, String(model.get("title")))
          .toDataURL()
          .split(",")[1]
      : "";
    if (!png || png !== last.png) model.send({ png });
    last = { figures, png };
  }

  // A cell that is scrolled far away is not in the document.
  const sight = new IntersectionObserver(outdate);
  sight.observe(el);
  return () => {
    clearTimeout(timer);
    changes.disconnect();
    sight.disconnect();
  };
}

export default onChannel((model) => (el) => keepPicture(model, el));
