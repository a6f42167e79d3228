// The sites that are on are the host permissions that the writer has granted. No other list is kept.

/** Null for a page that no extension may enter. */
export function patternOf(address: string | undefined): string | null {
  const url = URL.parse(address ?? "");
  if (!url || !["https:", "http:"].includes(url.protocol)) return null;
  // Firefox's patterns have no port.
  return `${url.protocol}//${location.protocol === "moz-extension:" ? url.hostname : url.host}/*`;
}

export async function isOn(address: string | undefined): Promise<boolean> {
  const pattern = patternOf(address);
  return pattern !== null && chrome.permissions.contains({ origins: [pattern] });
}

export async function grantedPatterns(): Promise<string[]> {
  return (await chrome.permissions.getAll()).origins ?? [];
}

/** A browser's own settings can grant that, and the toolbar button cannot. */
export function isForAll(pattern: string): boolean {
  return pattern.endsWith("://*/*");
}

export function siteOf(pattern: string): string {
  if (isForAll(pattern)) return `Every site (${pattern})`;
  return pattern.replace(/^https:\/\//, "").replace(/\/\*$/, "");
}
