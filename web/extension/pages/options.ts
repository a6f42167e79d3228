import { grantedPatterns, siteOf } from "../origins.js";
import { changeSettings, readSettings } from "../settings.js";
import { List } from "./list.js";
import { byId, hasSites, preparePage } from "./page.js";
import { showProfile } from "./stored.js";

function showSites(): void {
  const words = { one: "site", many: "sites", none: "It is on for no site.", remove: "Turn off" };
  const list = new List(byId("sites"), words);
  const show = async () => {
    const rows = (await grantedPatterns()).map((pattern) => ({
      title: siteOf(pattern),
      remove: () => chrome.permissions.remove({ origins: [pattern] }),
    }));
    list.show(rows);
  };
  chrome.permissions.onAdded.addListener(show);
  chrome.permissions.onRemoved.addListener(show);
  void show();
}

function showSettings(): void {
  const learns = byId<HTMLInputElement>("learns");
  const corrects = byId<HTMLInputElement>("corrects");
  const name = byId<HTMLInputElement>("name");
  learns.onchange = () => changeSettings({ learns: learns.checked });
  corrects.onchange = () => changeSettings({ corrects: corrects.checked });
  name.oninput = () => changeSettings({ name: name.value.trim() });
  const show = async () => {
    const settings = await readSettings();
    learns.checked = settings.learns;
    corrects.checked = settings.corrects;
    if (document.activeElement !== name) name.value = settings.name;
  };
  chrome.storage.local.onChanged.addListener(show); // the page may be open twice
  void show();
}

preparePage();
if (hasSites) showSites();
showSettings();
showProfile();
