/** What a page shows, kept in its address. @import { Query } from "./api.js" */
import { searchOf } from "./api.js";
import { keepDraft, readDraft } from "./drafts.js";

/** Without a step in the browser's history. @param {Query} query */
export function keepInAddress(query) {
  const [path] = location.hash.split("?");
  history.replaceState(null, "", `${path || "#/"}${searchOf(query)}`);
}

/** Unless the user has gone elsewhere meanwhile. @param {string} place @param {AbortSignal} signal */
export function goTo(place, signal) {
  if (!signal.aborted) location.hash = place;
}

/** Note what a tab shows, for coming back to it. @param {string} path */
export function leaveTab(path) {
  keepDraft(`tab ${path}`, location.hash.replace(/^[^?]*\??/, ""));
}

/** A tab's address as it was left, with some changes. @param {string} path @param {Query} [changes] */
export function tabAddress(path, changes = {}) {
  const query = new URLSearchParams(readDraft(`tab ${path}`, ""));
  for (const [key, value] of Object.entries(changes)) query.set(key, String(value));
  return query.size ? `${path}?${query}` : path;
}
