/** Shows the page that the URL's fragment names. @import { Visit } from "./types.js" */
import { homePage } from "./home/page.js";
import { differencePage } from "./lab/difference.js";
import { metricsPage } from "./lab/metrics.js";
import { leaderboardPage } from "./ladder/leaderboard.js";
import { tuningPage } from "./ladder/tuning.js";
import { ApiError, api, connection, hasToken, rememberToken } from "./lib/api.js";
import { h, link, messageOf } from "./lib/dom.js";
import { referencePage } from "./reference/page.js";
import { runPage } from "./run/page.js";
import { sqlPage } from "./sql/page.js";
import { sweepsHome } from "./sweeps/home.js";
import { sweepPage } from "./sweeps/page.js";
import { uploadPage } from "./upload/page.js";
import { presetWhatIfPage, runWhatIfPage } from "./whatif/page.js";

const main = /** @type {HTMLElement} */ (document.querySelector("main"));
const database = /** @type {HTMLElement} */ (document.getElementById("database"));
const signOut = /** @type {HTMLElement} */ (document.getElementById("sign-out"));
let leaving = new AbortController();

async function show() {
  leaving.abort();
  leaving = new AbortController();
  const { signal } = leaving;
  const [path = "", ...rest] = location.hash.slice(1).split("?");
  const [, section = "", subject = "", tab = ""] = path.split("/");
  for (const tab of document.querySelectorAll("[data-section]")) {
    tab.ariaCurrent = tab.getAttribute("data-section") === (section || "runs") ? "page" : null;
  }
  document.title = "Eloworld";
  let page;
  try {
    const service = await api.service();
    database.replaceChildren(service.database);
    signOut.hidden = !hasToken();
    page = await pageFor(section, decoded(subject), tab, {
      service,
      query: new URLSearchParams(rest.join("?")),
      signal,
    });
  } catch (error) {
    page = failurePage(error);
  }
  if (!signal.aborted) {
    main.replaceChildren(page);
    main.scrollTop = 0;
  }
}

/**
 * @param {string} section @param {string} subject a run's or sweep's id or name
 * @param {string} tab @param {Visit} visit
 */
function pageFor(section, subject, tab, visit) {
  switch ([section || "runs", subject && "*", tab].filter(Boolean).join("/")) {
    case "runs":
      return homePage(visit);
    case "runs/*":
      return runPage(subject, visit);
    case "runs/*/metrics":
      return metricsPage(subject, visit);
    case "runs/*/diff":
      return differencePage(subject, visit);
    case "runs/*/whatif":
      return runWhatIfPage(subject, visit);
    case "runs/*/leaderboard":
      return leaderboardPage(subject, visit);
    case "runs/*/tune":
      return tuningPage(subject, visit);
    case "whatif":
      return presetWhatIfPage(visit);
    case "sweeps":
      return sweepsHome(visit);
    case "sweeps/*":
    case "sweeps/*/answer":
    case "sweeps/*/runs":
      return sweepPage(subject, tab, visit);
    case "import":
      return uploadPage(visit);
    case "sql":
      return sqlPage(visit);
    case "api":
      return referencePage();
  }
  throw new ApiError(404, `there is no page '${tab || section}'`);
}

/** A name typed with a bare % stands for itself. @param {string} text */
function decoded(text) {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}

/** @param {unknown} error */
function failurePage(error) {
  const isMissing = error instanceof ApiError && error.status === 404;
  return h(
    "div.state.whole",
    { role: "alert" },
    h("h1", {}, isMissing ? "Not found" : "This page could not be loaded"),
    h("p", {}, messageOf(error)),
    isMissing
      ? link("#/", "button primary", "See the runs")
      : h("button.primary", { onclick: show }, "Try again"),
  );
}

/** Takes everything off the screen. @param {boolean} wasRefused */
function askForToken(wasRefused) {
  leaving.abort();
  rememberToken(null);
  document.title = "Eloworld";
  database.replaceChildren();
  signOut.hidden = true;
  const input = h("input", { type: "password", required: true, pattern: "\\s*[!-~]+\\s*" });
  /** @param {SubmitEvent} event */
  const onsubmit = (event) => {
    event.preventDefault();
    rememberToken(input.value.trim());
    show();
  };
  const form = h(
    "form.state.whole",
    { onsubmit },
    h("h1", {}, "This service needs a token"),
    h("p", {}, "Whoever started it set one. This browser will remember it."),
    h("label.field", {}, "Token", input),
    wasRefused && h("p.notice.bad", { role: "alert" }, "That token was refused."),
    h("button.primary", {}, "Enter"),
  );
  main.replaceChildren(form);
  input.focus();
}

signOut.onclick = () => askForToken(false);
connection.addEventListener("refused", () => {
  // Several requests may be refused at once. The first has asked already.
  if (hasToken() || !leaving.signal.aborted) askForToken(hasToken());
});
addEventListener("hashchange", show);
show();
