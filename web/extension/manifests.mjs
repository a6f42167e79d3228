// The manifest of each host.

const ICONS = { 32: "icon-32.png", 128: "icon-128.png" };
/** With this the browser itself keeps the extension's pages and workers off the network. */
const POLICY =
  "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'; object-src 'none'; " +
  "base-uri 'none'; form-action 'none'";
/** Thunderbird replaces an installed add-on of the same id, and keeps its settings. */
const GECKO = { id: "edge-compose@edge-compose.invalid", strict_min_version: "153.0" };
/** Without the second, a browser that is short of space may delete the profile. */
const STORAGE = ["storage", "unlimitedStorage"];

export function manifestsOf(version) {
  const common = {
    manifest_version: 3,
    name: "Edge Compose",
    description: "Completes sentences as you type. Nothing leaves this computer.",
    version,
    icons: ICONS,
    options_ui: { page: "options.html", open_in_tab: true },
    content_security_policy: { extension_pages: POLICY },
  };
  const browser = {
    ...common,
    permissions: ["activeTab", "scripting", ...STORAGE],
    // It may ask for any one site, and has none until the writer agrees.
    optional_host_permissions: ["https://*/*", "http://*/*"],
    action: { default_popup: "popup.html", default_icon: ICONS },
    commands: { _execute_action: { suggested_key: { default: "Alt+Shift+G" } } },
  };
  const gecko = {
    background: { scripts: ["background.js"] },
    browser_specific_settings: {
      gecko: { ...GECKO, data_collection_permissions: { required: ["none"] } },
    },
  };
  return {
    chromium: {
      ...browser,
      minimum_chrome_version: "140",
      background: { service_worker: "background.js" },
    },
    firefox: { ...browser, ...gecko, action: { ...browser.action, default_area: "navbar" } },
    thunderbird: {
      ...common,
      ...gecko,
      permissions: ["compose", ...STORAGE],
      compose_scripts: [{ js: ["mirror_script.js", "content.js"] }],
    },
  };
}
