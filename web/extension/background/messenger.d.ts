// The part of Thunderbird's `compose` API that is used here.

/** An address book's contact or list is an object. */
type Recipients = string | object | (string | object)[];

interface ComposeDetails {
  subject: string;
  from: Recipients;
  to: Recipients;
  cc: Recipients;
  bcc: Recipients;
  selectedEncryptionTechnology?: { encryptBody: boolean };
}

declare const messenger: {
  compose: {
    getComposeDetails(tab: number): Promise<ComposeDetails>;
    onBeforeSend: chrome.events.Event<(tab: chrome.tabs.Tab) => void>;
    onAfterSend: chrome.events.Event<
      (tab: chrome.tabs.Tab, outcome: { error?: string; details?: ComposeDetails }) => void
    >;
  };
};
