// Runs inside an exported page, for page.py. Times are in milliseconds.

const nextFrame = () => new Promise(requestAnimationFrame);
const find = (selector) => document.querySelector(selector);

/** Presses Shuffle, and returns the time until the map is at rest, with its stress then. */
window.timeShuffle = async () => {
  const view = find(".mds-view");
  const began = performance.now();
  [...document.querySelectorAll("button")].find((b) => b.textContent === "Shuffle").click();
  await new Promise((done) => {
    const watcher = new MutationObserver(() => {
      if (view.ariaBusy === "false") done(watcher.disconnect());
    });
    watcher.observe(view, { attributeFilter: ["aria-busy"] });
  });
  return [performance.now() - began, find(".mds-stress").textContent];
};

/** Once a point is held, moves it in every frame, and times the stress's answer to each move. */
window.timeDrag = async ([x, y], moves) => {
  const canvas = find("canvas[aria-label=Configuration]");
  const [delays, waiting] = [[], []];
  const watcher = new MutationObserver(() => {
    delays.push(...waiting.splice(0).map((sent) => performance.now() - sent));
  });
  watcher.observe(find(".mds-stress"), { childList: true, characterData: true, subtree: true });
  const began = await nextFrame();
  for (let move = 0; move < moves; move++) {
    await nextFrame();
    // Far enough in one frame to change the digits that are shown.
    const reach = move % 2 ? 40 + (move % 50) : 250 + (move % 50);
    const place = { clientX: x + reach, clientY: y, pointerId: 1, buttons: 1, bubbles: true };
    waiting.push(performance.now());
    canvas.dispatchEvent(new PointerEvent("pointermove", { ...place, pointerType: "mouse" }));
  }
  watcher.disconnect();
  return { delays, rate: (1000 * moves) / (performance.now() - began) };
};

/** DruidJS's SMACOF with its defaults, from given distances and a random start, as in Shuffle. */
window.timeDruid = async (source, features) => {
  const druid = await import(URL.createObjectURL(new Blob([source], { type: "text/javascript" })));
  const distances = druid.distance_matrix(druid.Matrix.from(JSON.parse(features)), druid.euclidean);
  const began = performance.now();
  const map = new druid.SMACOF(distances, { metric: "precomputed" }).transform();
  return [performance.now() - began, [...map.values]];
};
