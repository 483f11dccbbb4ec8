/**
 * The followed agent: how it stands at the playhead, its rating curve, its rivals and its events.
 * @import { AgentInFull, Rival } from "../types.js"
 * @import { Palette } from "../lib/palette.js"
 * @import { Following } from "./following.js"
 * @import { Player } from "./playback/player.js"
 */
import { alertBox, fill, h, iconButton, segments, setClipped, setText } from "../lib/dom.js";
import { rating, whole } from "../lib/format.js";
import { INK } from "../lib/palette.js";
import { isImport } from "../lib/status.js";
import uPlot from "../vendor/uplot/uPlot.esm.js";
import { career } from "./career.js";
import { timeChart } from "./chart.js";
import { story } from "./story.js";

const RIVALS = 3;
// A rating holds until the next game, which may be years away.
const STEPS = /** @type {uPlot.Series.PathBuilder} */ (uPlot.paths.stepped?.({ align: 1 }));

/** @param {Player} player @param {Following} following @param {Palette} palette @param {AbortSignal} signal
 * @param {(id: number) => void} openRival */
export function agentPanel(player, following, palette, signal, openRival) {
  const problem = alertBox();
  /** @param {unknown} error */
  function fail(error) {
    following.error = error;
    show();
  }
  const events = career(player, following, fail);
  const chart = timeChart(player, signal, {
    series: [{ stroke: INK.text, width: 1.5, paths: STEPS }],
    y: {},
    label: rating,
  });
  const milestones = story(following, chart, signal, fail);
  let view = /** @type {"events" | "story"} */ ("events");
  const views = segments(
    "Career",
    [
      ["events", "Events"],
      ["story", "Story"],
    ],
    (value) => {
      view = value;
      show();
    },
  );
  const [disc, name, role] = [h("span.disc.large"), h("h2.clip"), h("p.faint.clip")];
  const figures = { Rating: h("dd"), Rank: h("dd"), Games: h("dd") };
  const [skillName, skill] = [h("dt"), h("dd")];
  const hasItems = Object.keys(player.run.settings.items).length > 0;
  const absence = h("button.notice.plain", { hidden: true });
  const peak = h("button.plain.faint", { title: "Jump to this moment" });
  const [record, rivals] = [h("span.faint"), h("div.rivals")];
  /** @type {AgentInFull | null} */
  let told = null;

  /** @param {AgentInFull | null} agent */
  function tell(agent) {
    told = agent;
    const life = agent?.story;
    const curve = life?.curve ?? [];
    chart.setData(
      curve.map(([time]) => time),
      [curve.map(([, value]) => value)],
    );
    setText(peak, life ? `peak ${rating(life.peak)}` : "");
    peak.onclick = () => life && player.visit(life.peak_time);
    setText(record, life ? `in all ${tally(life)}` : "");
    const rows = life?.rivals.slice(0, RIVALS).map((rival) => rivalRow(rival, openRival)) ?? [];
    fill(rivals, ...rows, life && !rows.length && h("p.faint", {}, "No games yet."));
  }

  function show() {
    element.hidden = following.id === null;
    if (following.id === null) return;
    if (told !== following.agent) tell(following.agent);
    const { world, calendar, time } = player;
    const now = world?.agents.get(following.id);
    const grade = now && palette.grade(now.rating);
    problem.show(following.error);
    element.classList.toggle("unknown", Boolean(following.error) && !told);
    setClipped(role, told ? roleOf(told, player) : "…");
    setClipped(name, now?.name ?? told?.name ?? `Agent ${following.id}`);
    setText(disc, grade?.letter ?? "");
    disc.style.background = grade?.colour ?? INK.edge;
    setText(figures.Rating, now ? rating(now.rating) : "–");
    setText(figures.Rank, now && world ? whole(world.ladder.indexOf(now) + 1) : "–");
    setText(figures.Games, now ? whole(now.games) : "–");
    setText(skillName, hasItems && following.isLearner ? "Skill with items" : "True skill");
    setText(skill, following.skill?.toFixed(2) ?? "–");
    absence.hidden = Boolean(now || !told || !world);
    if (told && !absence.hidden) {
      const { joined_at, left_at, left_reason } = told;
      const left = left_at !== null && time > left_at ? left_at : null;
      const usual = left_reason === "lifetime" ? "Retired" : `Retired by ${left_reason}`;
      const verb = left === null ? "Joins" : left_reason === "quit" ? "Quit" : usual;
      const why = left !== null && told.quit_after ? `, after ${told.quit_after}` : "";
      setText(absence, `${verb} ${calendar.when(left ?? joined_at)}${why}. Go there`);
      absence.onclick = () => (left === null ? player.visit(joined_at) : player.pauseAt(left));
    }
    chart.show();
    views.show(view);
    events.list.hidden = events.filter.hidden = view !== "events";
    milestones.list.hidden = view !== "story";
    events.show();
    milestones.show();
  }

  const element = h(
    "section.panel.agent",
    { ariaLabel: "Followed agent", hidden: true },
    h(
      "header.row",
      {},
      disc,
      h("div.grow", {}, name, role),
      iconButton("close", "Stop following", () => following.follow(null)),
    ),
    problem.element,
    absence,
    h(
      "dl.figures",
      {},
      ...Object.entries(figures).map(([label, value]) => h("div", {}, h("dt", {}, label), value)),
      !isImport(player.run) && h("div", {}, skillName, skill),
    ),
    h("div.row.heading", {}, h("h3.caption", {}, "Rating"), peak),
    chart.element,
    h("div.row.heading", {}, h("h3.caption", {}, "Rivals: won–drawn–lost"), record),
    rivals,
    h("div.row.heading", {}, views.element, events.filter),
    events.list,
    milestones.list,
  );
  function recover() {
    if (!following.recover()) return;
    events.forget();
    milestones.forget();
  }
  return { element, show, recover };
}

/** @param {AgentInFull} agent @param {Player} player */
function roleOf({ cohort, strategies, joined_at }, { run, time, calendar }) {
  if (isImport(run)) return `joined ${calendar.when(joined_at)}`;
  const [, strategy] = strategies.findLast(([since]) => since < time) ?? strategies[0] ?? [];
  return [`cohort ${cohort}`, strategy].filter(Boolean).join(" · ");
}

/** @param {{ wins: number, draws: number, losses: number }} record */
function tally({ wins, draws, losses }) {
  return [wins, draws, losses].map(whole).join("–");
}

/** @param {Rival} rival @param {(id: number) => void} open */
function rivalRow(rival, open) {
  const parts = Object.entries({ win: rival.wins, draw: rival.draws, loss: rival.losses });
  const bars = parts.map(([kind, count]) => {
    const bar = h(`span.${kind}`);
    bar.style.flexGrow = String(count);
    return bar;
  });
  return h(
    "button.rival.plain",
    { onclick: () => open(rival.id), title: "Follow this agent" },
    h("span.clip", {}, rival.name),
    h("span.bars", {}, ...bars),
    h("span.faint", {}, tally(rival)),
  );
}
