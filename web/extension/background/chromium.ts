// Chromium's background is a service worker. It has a thread of its own and can start no other.
import type { Threads } from "../engine/platform.js";
import { startEngine } from "../engine/start.js";
import { serveBrowser } from "./browser.js";

const inThisThread: Threads = (role) => (receive, fail) => {
  const { engine, stop } = startEngine(role, receive);
  addEventListener("error", fail); // that is how an engine ends after a trap
  return {
    post: (message) => engine.receive(message),
    keepAlive() {},
    end() {
      removeEventListener("error", fail);
      stop();
    },
  };
};

serveBrowser(inThisThread);
// Or a content script could turn learning on.
void chrome.storage.local.setAccessLevel({ accessLevel: "TRUSTED_CONTEXTS" });
