/** The kernel as a backend. Mirrors mdswidget/widget/canvas.py. */

import type { Channel } from "./channel.ts";
import { type Packed, pack, unpack } from "./codec.ts";
import type { Backend, Message, Request } from "./messages.ts";

const ENDED = ["restarting", "autorestarting", "terminating", "dead"];

export class KernelBackend implements Backend {
  private readonly channel: Channel;

  constructor(channel: Channel) {
    this.channel = channel;
  }

  send(request: Request): void {
    const { content, buffers } = pack(request);
    this.channel.send(content, undefined, buffers);
  }

  listen(receive: (message: Message) => void): void {
    const { channel } = this;
    const follow = (event: string, read: () => Message | null) => {
      const pass = () => {
        const message = read();
        if (message) receive(message);
      };
      channel.on(event, pass);
      pass();
    };
    follow("change:scene", () => ({
      type: "scene",
      scene: unpack(channel.get("scene") as Packed),
    }));
    follow("change:settled", () => {
      const settled = channel.get("settled") as Packed | null;
      return settled && { type: "settled", frame: unpack(settled) };
    });
    follow("comm_live_update", () => (channel.comm_live ? null : { type: "gone" }));
    // ipywidgets hears of a restart, but not of a kernel that is shut down or crashes.
    const { kernel } = channel.widget_manager;
    const end = () => {
      kernel?.statusChanged.disconnect(check);
      kernel?.disposed.disconnect(end);
      receive({ type: "gone" });
    };
    const check = () => ENDED.includes(kernel?.status ?? "") && end();
    kernel?.statusChanged.connect(check);
    kernel?.disposed.connect(end);
    channel.on("comm:close", end);
    channel.on("msg:custom", (content: unknown, buffers: DataView[]) =>
      receive(unpack({ content, buffers })),
    );
  }
}
