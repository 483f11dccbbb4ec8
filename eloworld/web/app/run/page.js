/** One run: puts the stage, the timeline and the panels together, and drives them. */
/** @import { RunInFull, Visit } from "../types.js" */
import { boards } from "../boards/boards.js";
import { api } from "../lib/api.js";
import { alertBox, h, messageOf, setText } from "../lib/dom.js";
import { poll } from "../lib/pacing.js";
import { Palette } from "../lib/palette.js";
import { isImport, isLive, waitsElsewhere } from "../lib/status.js";
import { WorldMap } from "../map/map.js";
import { agentPanel } from "./agent-panel.js";
import { Following } from "./following.js";
import { runHeader } from "./header.js";
import { keyboard } from "./keys.js";
import { ladder } from "./ladder.js";
import { Player } from "./player.js";
import { timeline } from "./timeline.js";

const PANELS_MS = 150;
// Browsers limit how often the address may change.
const ADDRESS_MS = 400;

/** @param {string} reference a run's id or name @param {Visit} visit */
export async function runPage(reference, { query, signal }) {
  const [run] = await Promise.all([api.run(reference), document.fonts.load("600 12px Inter")]);
  const problem = alertBox();
  const player = new Player(run, wake);
  const following = new Following(player, wake);
  const palette = new Palette(run);
  const stage = run.has_map
    ? new WorldMap(player, following, palette, wake)
    : boards(player, following, palette);
  const playback = timeline(player, palette, signal, problem.show);
  const rungs = ladder(player, following, palette, problem.show);
  const agent = agentPanel(player, following, palette, signal, openRival);
  const sheet = keyboard(stage, following, rungs.search, signal);
  const header = runHeader(
    () => sheet.showModal(),
    (request) => request.then((answer) => problem.show(update(answer)), problem.show),
  );
  const veil = h("p.veil.floating", { role: "status" });
  const failure = alertBox();
  stage.element.append(veil);
  let [isAwake, isAddressDue, lastFrame, lastPanels] = [false, false, 0, 0];

  /** Frames are drawn only while something moves. */
  function wake() {
    if (isAwake || signal.aborted) return;
    isAwake = true;
    requestAnimationFrame(frame);
  }

  /** @param {number} now */
  function frame(now) {
    const seconds = lastFrame ? Math.min((now - lastFrame) / 1000, 0.25) : 1 / 60;
    player.tick(seconds);
    following.track();
    const isMoving = stage.draw(seconds) || (player.isPlaying && player.time < player.run.time);
    playback.show();
    if (!isMoving || now - lastPanels > PANELS_MS) {
      lastPanels = now;
      for (const part of [agent, rungs, stage]) part.show();
      setText(veil, veilText(player));
      if (!isAddressDue) setTimeout(writeAddress, ADDRESS_MS);
      isAddressDue = true;
    }
    stage.element.ariaBusy = String(isMoving || player.isLoading);
    [isAwake, lastFrame] = [false, isMoving ? now : 0];
    if (isMoving) wake();
  }

  function writeAddress() {
    isAddressDue = false;
    const [path = ""] = location.hash.split("?");
    // The fragment changes a moment before the page hears of it.
    if (signal.aborted || location.hash !== address) return;
    const { calendar, isPlaying } = player;
    const time = calendar.toAddress(isPlaying ? calendar.snap(player.time) : player.time);
    address = `${path}?t=${time}${following.id === null ? "" : `&agent=${following.id}`}`;
    history.replaceState(null, "", address);
  }

  /** As a step in the browser's history, so that Back returns to this agent. @param {number} id */
  function openRival(id) {
    writeAddress();
    history.pushState(null, "", address);
    following.follow(id);
    writeAddress();
  }

  /** @param {RunInFull} latest */
  function update(latest) {
    const hasGrown = latest.time !== player.run.time;
    palette.setCohorts(latest.cohorts);
    player.update(latest);
    header.show(latest);
    failure.show(latest.error && `The run failed: ${latest.error}`);
    if (!hasGrown) return;
    playback.refresh();
    following.refresh();
  }

  let address = location.hash;
  let isCutOff = false;
  poll(
    async () => {
      try {
        update(await api.run(run.id));
        agent.recover();
        if (isCutOff) problem.show();
        if (isCutOff) playback.refresh();
        isCutOff = false;
      } catch (error) {
        problem.show(error);
        isCutOff = true;
      }
      return pauseFor(player.run);
    },
    pauseFor(run),
    signal,
  );
  document.title = `${run.name} · Eloworld`;
  const time = player.calendar.fromAddress(query.get("t") ?? "none");
  player.seek(time || 0);
  if (Number.isNaN(time)) player.play();
  const wanted = query.get("agent");
  if (wanted && /^\d+$/.test(wanted)) following.follow(Number(wanted));
  else if (wanted) api.agent(run.id, wanted).then(({ id }) => following.follow(id), problem.show);
  update(run);
  playback.refresh();

  const blind = "This run did not record moves, so the map updates only occasionally.";
  return h(
    "div.run",
    {},
    header.element,
    problem.element,
    failure.element,
    run.has_map && !run.settings.record.moves && h("p.notice", {}, blind),
    h(
      "div.stage",
      {},
      h("div.theatre", {}, stage.element, playback.element),
      h("div.panels", {}, agent.element, rungs.element),
    ),
    sheet,
  );
}

/** Milliseconds until the run is worth asking about again. @param {RunInFull} run */
function pauseFor(run) {
  if (!isLive(run)) return 1500;
  return run.time === 0 ? 250 : 1000;
}

/** What the map says when it has nothing, or nothing new, to show. @param {Player} player */
function veilText({ run, world, error, isLoading, isPlaying, time }) {
  if (error) return messageOf(error);
  if (waitsElsewhere(run) && (run.time === 0 || time >= run.time)) {
    return "This run waits for its sweep's command. If that has ended, repeat it or choose Run it here.";
  }
  if (run.time === 0 && run.status === "queued") return "Waiting for a worker…";
  if (run.time === 0) return isLive(run) ? "Simulating…" : "This run has recorded nothing yet.";
  if (isLoading) return "Loading…";
  if (isPlaying && time >= run.time) return "Waiting for the run to get further…";
  if (world?.agents.size !== 0) return "";
  return isImport(run) ? "No game has been played yet." : "Nobody is here at this time.";
}
