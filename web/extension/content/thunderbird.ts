// The script of Thunderbird's compose windows.
import { Follower, type Place } from "./follower.js";

const BODY: Place = { options: {}, isSealed: false, context: ({ envelope }) => envelope! };

const follower = new Follower(() => BODY, new AbortController().signal);
chrome.runtime.onMessage.addListener((_message, _sender, reply) => {
  reply(follower.latest?.mail() ?? null);
});
