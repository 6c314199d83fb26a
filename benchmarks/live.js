// Runs in the page before JupyterLab: delays the kernel's socket, and times what passes over it.

const probe = { delay: 0, moves: [], hovers: [], keys: [], requests: [], frames: [] };
window.probe = probe;

const later = (action) => (probe.delay ? setTimeout(action, probe.delay / 2) : action());
window.WebSocket = class extends WebSocket {
  send(data) {
    later(() => super.send(data));
  }
  set onmessage(handler) {
    super.onmessage = handler && ((event) => later(() => handler(event)));
  }
};

addEventListener(
  "pointermove",
  (event) => {
    const move = { made: event.timeStamp, heard: performance.now() };
    (event.buttons ? probe.moves : probe.hovers).push(move);
  },
  true,
);
addEventListener("keydown", (event) => probe.keys.push(event.timeStamp), true);

probe.listen = (kernel) =>
  kernel.anyMessage.connect((_, { msg }) => {
    const content = msg.content.data?.content;
    const time = performance.now();
    if (content?.inputs?.some((input) => input.type === "hold")) {
      probe.requests.push({ id: content.id, time });
    } else if (content?.type === "frame") {
      const { parts, layers } = content.frame;
      const [map, diagram] = ["map" in parts, "shepard" in parts];
      const landscape = Boolean(layers.landscape?.marks.length);
      const frame = { id: content.id, time, spent: content.spent, map, diagram, landscape };
      probe.frames.push(frame);
      // What a message changes in the page is drawn in the screen's next frame.
      requestAnimationFrame(() => {
        frame.shown = performance.now();
      });
    }
  });

probe.begin = () => {
  Object.assign(probe, { moves: [], hovers: [], keys: [], requests: [], frames: [] });
};

probe.end = () => {
  const { moves, hovers, keys, requests, frames } = probe;
  return { moves, hovers, keys, requests, frames };
};
