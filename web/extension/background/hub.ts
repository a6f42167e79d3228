import type { SentMail } from "../../src/protocol.js";
import { openProfile, type Threads } from "../engine/platform.js";
import type { Envelope, Request, Setup } from "../messages.js";
import { noteTrouble, readSettings } from "../settings.js";
import { Client } from "./client.js";
import { Model } from "./model.js";

type Sender = chrome.runtime.MessageSender;

/** What differs between a browser and Thunderbird. */
export interface Host {
  threads: Threads;
  serves(sender: Sender): Promise<boolean>;
  /** Where the manifest does not. */
  injectMirror?(sender: Sender): Promise<unknown>;
  envelopeIn?(tab: number, name: string): Promise<Envelope>;
}

/** A writer types in one field, and may go back to the last. Each open one costs memory. */
const MOST_FIELDS = 2;

/** It stands between the content scripts and the engine, and decides what each may do. */
export class Hub {
  readonly #host: Host;
  readonly #model: Model;
  /** Oldest first. */
  #clients: Client[] = [];

  /** Make it as the background starts, or the browser would not wake that for a field. */
  constructor(host: Host) {
    this.#host = host;
    this.#model = new Model(host.threads);
    chrome.runtime.onConnect.addListener((port) => this.#connect(port));
    chrome.runtime.onMessage.addListener((request: Request, sender, reply) => {
      this.#answer(request, sender).then(reply, () => reply(null));
      return true;
    });
    chrome.storage.local.onChanged.addListener(() => this.releaseAll());
    chrome.runtime.onInstalled.addListener(welcomeOnce);
  }

  /** Each field asks anew, and finds out what has changed. */
  releaseAll(): void {
    for (const client of this.#clients) client.release();
  }

  async learn({ text, subject, previous, to }: SentMail, tab: chrome.tabs.Tab): Promise<void> {
    if (tab.incognito || !(await readSettings()).learns) return;
    try {
      const profile = await openProfile(this.#host.threads);
      await profile.learn(text, { subject, previous, to }).finally(() => profile.close());
    } catch (error) {
      await noteTrouble(`The last mail was not learned. ${(error as Error).message}`);
    }
  }

  async #serves(sender?: Sender): Promise<boolean> {
    return sender?.tab !== undefined && this.#host.serves(sender);
  }

  #connect(port: chrome.runtime.Port): void {
    const admission = this.#serves(port.sender).then((isOn) => (isOn ? this.#model.link() : null));
    this.#clients.push(new Client(port, admission, () => this.#count()));
    for (const client of this.#clients.slice(0, -MOST_FIELDS)) client.release();
    this.#count();
  }

  #count(): void {
    this.#clients = this.#clients.filter((client) => !client.hasEnded);
    this.#model.setNeeded(this.#clients.some((client) => client.hasFocus));
  }

  async #answer(request: Request, sender: Sender): Promise<Setup | true | null> {
    if (!(await this.#serves(sender))) return null;
    switch (request.ask) {
      case "setup": {
        const { corrects, name } = await readSettings();
        return { corrects, name, envelope: await this.#host.envelopeIn?.(sender.tab!.id!, name) };
      }
      case "mirror":
        await this.#host.injectMirror?.(sender);
        return true;
      case "learn":
        await this.learn(request.mail, sender.tab!);
        return null;
    }
  }
}

async function welcomeOnce(): Promise<void> {
  if ((await chrome.storage.local.get("wasWelcomed")).wasWelcomed) return;
  await chrome.storage.local.set({ wasWelcomed: true });
  await chrome.tabs.create({ url: "/welcome.html" });
}
