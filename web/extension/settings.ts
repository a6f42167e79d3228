export interface Settings {
  learns: boolean;
  corrects: boolean;
  /** The writer's, for where a site does not tell it. */
  name: string;
}

const DEFAULTS: Settings = { learns: false, corrects: false, name: "" };

export function readSettings(): Promise<Settings> {
  return chrome.storage.local.get<Settings>(DEFAULTS);
}

export function changeSettings(changes: Partial<Settings>): Promise<void> {
  return chrome.storage.local.set(changes);
}

/** Why the engine or the profile last failed, or empty. No such message holds the writer's text. */
export async function readTrouble(): Promise<string> {
  return (await chrome.storage.session.get<{ trouble: string }>({ trouble: "" })).trouble;
}

export function noteTrouble(trouble: string): Promise<void> {
  return chrome.storage.session.set({ trouble });
}
