/** Mirrors mdswidget/widget/channel.py, which says why a widget's state has a model of its own. */

interface Signal {
  connect(listener: () => void): void;
  disconnect(listener: () => void): void;
}

interface Kernel {
  readonly status: string;
  readonly statusChanged: Signal;
  readonly disposed: Signal;
}

/** The part of an ipywidgets model that is used. */
export interface Channel {
  /** False once the kernel has restarted, and in a notebook that never had one. */
  readonly comm_live: boolean;
  /** Only some hosts let a widget see the kernel. */
  readonly widget_manager: { kernel?: Kernel | null };
  get(name: string): unknown;
  on(event: string, callback: (...given: never[]) => void): void;
  off(event: string, callback: unknown): void;
  send(content: unknown, callbacks?: undefined, buffers?: ArrayBuffer[]): void;
}

interface Mount {
  get(name: "channel"): string;
  widget_manager: { get_model(id: string): Promise<unknown> };
}

/** Draws one view, and returns the way to take it down. */
type Render = (el: HTMLElement) => () => void;

/** Makes an anywidget. `start` runs once for each widget, and its result once for each view. */
export function onChannel<Model = Channel>(start: (model: Model) => Render) {
  return () => {
    let render: Render | undefined;
    return {
      async initialize({ model }: { model: Mount }): Promise<void> {
        // A widget that was closed while its script loaded has no model, and nothing to draw.
        const channel = await model.widget_manager.get_model(model.get("channel")).catch(() => {});
        if (channel) render = start(channel as Model);
      },
      render: ({ el }: { el: HTMLElement }) => render?.(el),
    };
  };
}
