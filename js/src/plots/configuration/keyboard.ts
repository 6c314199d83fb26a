/** Everything that the pointer does on the map, from the keys. */

import type { Spot } from "../plot.ts";
import type { ConfigurationPlot } from "./plot.ts";
import { FLIP, spin, tumble } from "./turning.ts";

export const KEY_HELP =
  "Drag a point to move and pin it; double-click to release it. Keys: N and P choose a point, " +
  "the arrows move it, Enter releases it, [ and ] turn, F flips, + and − zoom, / searches, " +
  "Ctrl + Z undoes.";

const ARROWS: Record<string, Spot> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};
const TURN = Math.PI / 12;

export function listenToKeys(plot: ConfigurationPlot): void {
  const { canvas, store, projection, zoom } = plot;
  let carrying = false;

  const letGo = () => {
    if (carrying) store.drop();
    carrying = false;
  };
  const choose = (step: number) => {
    letGo();
    const { count } = store.scene;
    const point = ((store.selected[0] ?? (step > 0 ? -1 : 0)) + step + count) % count;
    store.select([point]);
    store.goTo(point);
  };
  const turn = (angle: number) => store.parts.map?.dimensions !== 1 && store.turn(spin(angle));
  const arrow = ([across, down]: Spot, event: KeyboardEvent) => {
    const stride = event.shiftKey ? 40 : 8;
    const [point] = store.selected;
    if (event.altKey) {
      if ((store.parts.map?.dimensions ?? 0) > 2) store.turn(tumble(across * TURN, -down * TURN));
    } else if (point === undefined) zoom.pan(-across * stride, -down * stride);
    else {
      // Keys may come faster than the screen is drawn.
      const [x, y] =
        store.hold?.point === point
          ? projection.offsetSpot(null, store.hold.position, 0)
          : projection.spot(point);
      carrying = true;
      plot.carry(point, [x + across * stride, y + down * stride]);
    }
  };
  const actions: Record<string, () => unknown> = {
    n: () => choose(1),
    p: () => choose(-1),
    f: () => store.turn(FLIP),
    "[": () => turn(TURN),
    "]": () => turn(-TURN),
    "+": () => zoom.by(1.5),
    "=": () => zoom.by(1.5),
    "-": () => zoom.by(1 / 1.5),
    "/": () => plot.tools.search.open(),
    "0": () => zoom.reset(),
    enter: () => {
      store.loop.send({
        type: "release",
        points: store.selected.length ? store.selected : null,
      });
    },
    escape: () => {
      store.select([]);
      store.choose(null);
      store.hover(null);
    },
  };

  canvas.addEventListener("keydown", (event) => {
    const key = event.key.toLowerCase();
    if (event.ctrlKey || event.metaKey) {
      if (key !== "z") return;
      store.loop.send({ type: "undo" });
    } else if (event.key in ARROWS) arrow(ARROWS[event.key], event);
    else if (key in actions) actions[key]();
    else return;
    event.preventDefault();
  });
  canvas.addEventListener("keyup", letGo);
  canvas.addEventListener("blur", () => {
    letGo();
    store.hover(null);
  });
}
