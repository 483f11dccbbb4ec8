/** Shows the page that the URL's fragment names. @import { Visit } from "./types.js" */
import { homePage } from "./home/page.js";
import { ApiError, api, rememberToken } from "./lib/api.js";
import { h, link, messageOf } from "./lib/dom.js";
import { referencePage } from "./reference/page.js";
import { runPage } from "./run/page.js";
import { sqlPage } from "./sql/page.js";

const main = /** @type {HTMLElement} */ (document.querySelector("main"));
let leaving = new AbortController();

async function show() {
  leaving.abort();
  leaving = new AbortController();
  const { signal } = leaving;
  const [path = "", ...rest] = location.hash.slice(1).split("?");
  const [, section = "", run = ""] = path.split("/");
  for (const tab of document.querySelectorAll("[data-section]")) {
    tab.ariaCurrent = tab.getAttribute("data-section") === (section || "runs") ? "page" : null;
  }
  document.title = "Eloworld";
  let page;
  try {
    const service = await api.service();
    document.getElementById("database")?.replaceChildren(service.database);
    page = await pageFor(section, run, {
      service,
      query: new URLSearchParams(rest.join("?")),
      signal,
    });
  } catch (error) {
    page = error instanceof ApiError && error.status === 401 ? tokenPage() : failurePage(error);
  }
  if (!signal.aborted) {
    main.replaceChildren(page);
    main.scrollTop = 0;
  }
}

/** @param {string} section @param {string} run @param {Visit} visit */
function pageFor(section, run, visit) {
  if (section === "sql") return sqlPage(visit);
  if (section === "api") return referencePage();
  if (section === "runs" && run) return runPage(decodeURIComponent(run), visit);
  if (section === "" || section === "runs") return homePage(visit);
  throw new ApiError(404, `there is no page '${section}'`);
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

function tokenPage() {
  const wasRefused = rememberToken(null);
  const input = h("input", { type: "password", required: true, pattern: "\\s*[!-~]+\\s*" });
  /** @param {SubmitEvent} event */
  const onsubmit = (event) => {
    event.preventDefault();
    rememberToken(input.value.trim());
    show();
  };
  return h(
    "form.state.whole",
    { onsubmit },
    h("h1", {}, "This service needs a token"),
    h("p", {}, "Whoever started it set one. This browser will remember it."),
    h("label.field", {}, "Token", input),
    wasRefused && h("p.notice.bad", { role: "alert" }, "That token was refused."),
    h("button.primary", {}, "Enter"),
  );
}

addEventListener("hashchange", show);
show();
