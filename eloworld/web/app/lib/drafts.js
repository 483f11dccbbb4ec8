/** What has been typed, kept for as long as the tab is open. */

/** @template T @param {string} name @param {T} blank @returns {T} */
export function readDraft(name, blank) {
  return JSON.parse(sessionStorage.getItem(`eloworld-draft ${name}`) ?? "null") ?? blank;
}

/** @param {string} name @param {unknown} draft null forgets it */
export function keepDraft(name, draft) {
  sessionStorage.setItem(`eloworld-draft ${name}`, JSON.stringify(draft));
}
