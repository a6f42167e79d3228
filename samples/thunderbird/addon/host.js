// The connection to the native host. It starts the host when there is something to send.
"use strict";

const FIRST_PAUSE_MS = 1000;
const LONGEST_PAUSE_MS = 5 * 60 * 1000;

class Host {
  #port = null;
  #pause = FIRST_PAUSE_MS;
  #notBefore = 0;
  #greeting;
  #onMessage;

  // `greeting()` gives the messages that a new host needs first.
  constructor(greeting, onMessage) {
    this.#greeting = greeting;
    this.#onMessage = onMessage;
  }

  // False if the host has just failed. One that keeps failing is tried less and less often.
  send(message) {
    if (!this.#port && Date.now() >= this.#notBefore) this.#start();
    return this.tell(message);
  }

  // Only if the host is running.
  tell(message) {
    this.#port?.postMessage(message);
    return this.#port !== null;
  }

  stop() {
    this.#port?.disconnect();
    this.#port = null;
    this.#notBefore = 0;
  }

  #start() {
    this.#port = browser.runtime.connectNative("edge_compose");
    this.#port.onMessage.addListener((message) => {
      this.#pause = FIRST_PAUSE_MS;
      this.#onMessage(message);
    });
    this.#port.onDisconnect.addListener(({ error }) => {
      console.warn("Edge Compose: the host has ended.", error?.message ?? "");
      this.#port = null;
      this.#notBefore = Date.now() + this.#pause;
      this.#pause = Math.min(2 * this.#pause, LONGEST_PAUSE_MS);
    });
    this.#greeting().forEach((message) => this.tell(message));
  }
}
