"use strict";

const box = /** @type {HTMLInputElement} */ (document.getElementById("learns"));
const outcome = /** @type {HTMLOutputElement} */ (document.getElementById("outcome"));

browser.storage.local.get({ learns: false }).then(({ learns }) => (box.checked = learns));
box.addEventListener("change", () => browser.storage.local.set({ learns: box.checked }));

document.getElementById("forget").addEventListener("click", async () => {
  outcome.value = "…";
  const forgot = await browser.runtime.sendMessage({ type: "forget" });
  outcome.value = forgot ? "Done." : "It failed. Run the installer again, then try once more.";
});
