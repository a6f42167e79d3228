/* global document, window */
// What the three pages that stand in for webmail share.
const body = document.getElementById("body");
const form = body.parentElement;
const place = form.parentElement;

window.editor = () => body.contentDocument?.getElementById("rooster-editor") ?? body;
window.undoSend = () => place.append(form);
document.getElementById("send").addEventListener("click", () => form.remove());
