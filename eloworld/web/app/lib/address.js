/** What a page shows, kept in its address. @import { Query } from "./api.js" */
import { searchOf } from "./api.js";

/** Without a step in the browser's history. @param {Query} query */
export function keepInAddress(query) {
  const [path] = location.hash.split("?");
  history.replaceState(null, "", `${path || "#/"}${searchOf(query)}`);
}

/** Unless the user has gone elsewhere meanwhile. @param {string} place @param {AbortSignal} signal */
export function goTo(place, signal) {
  if (!signal.aborted) location.hash = place;
}
