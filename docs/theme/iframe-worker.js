/** A page that was opened as a file may start no worker, so the search runs in a hidden frame. */

class FrameWorker extends EventTarget {
  #started;

  constructor(address) {
    super();
    const frame = Object.assign(document.createElement("iframe"), { hidden: true });
    frame.srcdoc = `<script src="${new URL(address, location.href)}"></script>`;
    this.#started = new Promise((resolve) => {
      frame.onload = () => {
        const inner = frame.contentWindow;
        inner.postMessage = (data) => this.dispatchEvent(new MessageEvent("message", { data }));
        resolve(inner);
      };
    });
    document.body.append(frame);
  }

  async postMessage(data) {
    (await this.#started).dispatchEvent(new MessageEvent("message", { data }));
  }
}

if (location.protocol === "file:") window.Worker = FrameWorker;
