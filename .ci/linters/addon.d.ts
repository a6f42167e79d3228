// The published types of Thunderbird's API are older than the release that the add-on needs.
// eslint-disable-next-line @typescript-eslint/no-explicit-any
declare const browser: any;
