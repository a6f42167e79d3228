// What Chromium and Firefox share: the content script follows the sites that are on.
import type { Threads } from "../engine/platform.js";
import { grantedPatterns, isOn } from "../origins.js";
import { Hub } from "./hub.js";

const SCRIPT = "content.js";

async function register(matches: string[]): Promise<void> {
  // The last is for a window with no address, in which a site may open a draft.
  const script = {
    id: SCRIPT,
    js: [SCRIPT],
    matches,
    allFrames: true,
    matchOriginAsFallback: true,
  };
  if (matches.length === 0) return chrome.scripting.unregisterContentScripts();
  const isKnown = (await chrome.scripting.getRegisteredContentScripts()).length > 0;
  await chrome.scripting[isKnown ? "updateContentScripts" : "registerContentScripts"]([script]);
}

async function followSites(): Promise<void> {
  const patterns = await grantedPatterns();
  await register(patterns);
  // A registered script reaches only the pages that load from now on.
  for (const { id } of patterns.length > 0 ? await chrome.tabs.query({ url: patterns }) : []) {
    const target = { tabId: id!, allFrames: true };
    // It fails for a tab that is unloaded, or shows an error.
    chrome.scripting.executeScript({ target, files: [SCRIPT] }).catch(() => {});
  }
}

function injectMirror({ tab, frameId }: chrome.runtime.MessageSender): Promise<unknown> {
  const target = { tabId: tab!.id!, frameIds: [frameId!] };
  return chrome.scripting.executeScript({
    target,
    files: ["mirror_script.js"],
    injectImmediately: true,
  });
}

export function serveBrowser(threads: Threads): void {
  const hub = new Hub({ threads, serves: ({ origin }) => isOn(origin), injectMirror });
  const follow = () => void navigator.locks.request(SCRIPT, followSites);
  chrome.permissions.onAdded.addListener(follow);
  chrome.permissions.onRemoved.addListener(() => {
    hub.releaseAll();
    follow();
  });
  // Once after each start of the browser, and after the extension was updated or enabled.
  chrome.runtime.onStartup.addListener(() => {});
  void chrome.storage.session.get("hasStarted").then(async ({ hasStarted }) => {
    if (!hasStarted) await chrome.storage.session.set({ hasStarted: true }).then(follow);
  });
}
