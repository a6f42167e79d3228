// Opens the composer, with its progress, and again for as long as the writer asks.
import { ComposeError, Composer } from "../browser.js";
import { byId, onPress, say } from "./page.js";

const LOADING = byId("status").textContent!;

function showProgress(loaded: number, total: number): void {
  if (total > 0) byId<HTMLProgressElement>("progress").value = loaded / total;
  const megabytes = (bytes: number) => Math.round(bytes / 1e6);
  say(LOADING, `${megabytes(loaded)}${total > 0 ? ` of ${megabytes(total)}` : ""} MB`);
}

async function open(): Promise<Composer> {
  const bundle = document.querySelector<HTMLLinkElement>("link[rel=bundle]")!.href;
  const options = { bundle, onProgress: showProgress };
  return Composer.open({ ...options, profile: "demo" }).catch((error) => {
    if (!(error instanceof ComposeError && error.kind === "profile")) throw error;
    return Composer.open(options); // a browser may forbid storage
  });
}

function plainly(error: ComposeError): string {
  if (error.kind === "memory") return "There is not enough memory for the model. Close some tabs.";
  return "The model could not be loaded. Check that the demo is still running.";
}

export async function openComposer(): Promise<Composer> {
  for (;;) {
    document.body.dataset.state = "loading";
    byId("progress").removeAttribute("value");
    say(LOADING);
    try {
      return await open();
    } catch (error) {
      console.error(error); // for whoever runs the demo
      document.body.dataset.state = "failed";
      say(plainly(error as ComposeError));
    }
    byId("retry").hidden = false;
    await new Promise<void>((pressed) => onPress("retry", pressed));
    byId("retry").hidden = true;
  }
}
