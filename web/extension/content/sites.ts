// Where each webmail keeps the parts of a mail, as CSS selectors. A site is known by its markup
// and not by its address, since Roundcube runs anywhere and the others have many.

export interface Site {
  /** The nearest ancestor of the editor that matches holds all the rest. */
  form: string;
  /** The editor, or its frame. No other field of the form is served. */
  body: string;
  subject: string;
  from: string;
  to: string;
  /** With Bcc. */
  cc?: string;
  /** The attributes that name a recipient. Without them, its value or its text does. */
  chip?: { name: string; address: string };
  /** A `blockquote` always is one. */
  quote?: string;
  /** And whatever else in the editor is not the draft. */
  signature: string;
  /** The site's own ghost text. */
  rival?: string;
  /** For a reply whose quote is folded away: what holds both the form and the mails before it. */
  thread?: { root: string; mail: string };
  /** Without it, nothing is learned. */
  sending?: Sending;
}

export interface Sending {
  button: string;
  /** What appears once the server has the mail. Without it, the editor's going says so. */
  receipt?: string;
  /** The longest time for which the site lets a writer take a mail back. */
  undoSeconds: number;
}

const ROUNDCUBE: Site = {
  form: "body:has(#composebody):has([name=_subject])",
  body: "#composebody, #composebody_ifr",
  subject: "[name=_subject]",
  from: "select[name=_from] option:checked",
  to: "[name=_to]",
  cc: "[name=_cc], [name=_bcc]",
  signature: "#_rc_sig, #reply-intro",
  sending: {
    button: "button.send, a.send",
    // A saved draft is confirmed in the same way.
    receipt: 'body:not(:has([name=_draft][value="1"])) #messagestack .confirmation',
    undoSeconds: 0,
  },
};

const GMAIL: Site = {
  form: ".M9, [data-compose-id]:has([name=subjectbox])",
  body: "[g_editable=true]",
  subject: "input[name=subjectbox]",
  from: "input[name=from]",
  to: "[name=to] [role=option][data-hovercard-id]",
  cc: ":is([name=cc], [name=bcc]) [role=option][data-hovercard-id]",
  chip: { name: "data-name", address: "data-hovercard-id" },
  quote: ".gmail_quote:not(:has(> blockquote))", // as in a forward
  signature: ".gmail_signature, .gmail_signature_prefix, .gmail_attr",
  rival: "span[contenteditable=false]",
  thread: { root: "[role=main]", mail: ".a3s" },
  sending: { button: ".T-I-atl", undoSeconds: 30 },
};

const OUTLOOK_CHIP = ":is([class*=textContainer-], [class*=individualText-])";

const OUTLOOK: Site = {
  form: "[id^=docking_InitVisiblePart], [data-app-section=Form_Content]",
  body: "[role=textbox][aria-multiline=true]",
  subject: "input[id$=_SUBJECT], [id$=_SUBJECT] input",
  from: "[id^=MSG_][id$=_FROM] button",
  to: `[id^=MSG_][id$=_TO] ${OUTLOOK_CHIP}`,
  cc: `[id^=MSG_]:is([id$=_CC], [id$=_BCC]) ${OUTLOOK_CHIP}`,
  quote: "#divRplyFwdMsg ~ *",
  signature: "#Signature, #divRplyFwdMsg",
  rival: "span[contenteditable=false]",
  thread: { root: "[role=main]", mail: "[id^=UniqueMessageBody]" },
  sending: { button: "[data-testid=ComposeSendButton]", undoSeconds: 30 },
};

/** It keeps all mail encrypted and the profile does not, so nothing is learned there. */
const PROTON: Site = {
  form: '.composer:has([data-testid="composer:subject"])',
  body: "[data-testid=rooster-iframe], [data-testid=editor-textarea]",
  subject: '[data-testid="composer:subject"]',
  from: '[data-testid="composer:from"]',
  // Until it is clicked, one line has the names of all recipients, and no addresses.
  to:
    '[data-testid="composer:address"] [role=button] > .align-top, ' +
    "[data-testid=composer-addresses-item-label]",
  signature: ".protonmail_signature_block",
};

export const SITES = [ROUNDCUBE, GMAIL, OUTLOOK, PROTON];
