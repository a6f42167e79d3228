// The toolbar button's panel. The background follows the permissions, since a browser may close
// this panel while it asks the writer.
import { grantedPatterns, isForAll, isOn, patternOf, siteOf } from "../origins.js";
import { byId, preparePage } from "./page.js";

async function show(): Promise<void> {
  const [tab] = await chrome.tabs.query({ active: true, currentWindow: true });
  const pattern = patternOf(tab?.url);
  if (!pattern) {
    byId("state").textContent = "Open the site where you write, then click this button again.";
    return;
  }
  const [wasOn, granted] = await Promise.all([isOn(tab!.url), grantedPatterns()]);
  const wide = granted.filter(isForAll);
  const where = wide.length > 0 ? "every site" : siteOf(pattern);
  byId("state").textContent = wasOn
    ? `It is on for ${where}. Type in a mail, and Tab takes the grey text.`
    : `It is off for ${siteOf(pattern)}.`;
  const button = byId("switch");
  button.textContent = wasOn ? "Turn off" : "Turn on for this site";
  button.classList.toggle("main", !wasOn);
  button.hidden = false;
  button.focus();
  // A browser asks the writer only if nothing was awaited since the click.
  button.onclick = async () => {
    if (wasOn) await chrome.permissions.remove({ origins: [pattern, ...wide] }).then(show);
    else if (await chrome.permissions.request({ origins: [pattern] })) close();
  };
}

preparePage();
byId("options").onclick = () => chrome.runtime.openOptionsPage().then(() => close());
void show();
