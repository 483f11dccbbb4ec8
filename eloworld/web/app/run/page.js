/** One run: puts the stage, the timeline and the panels together, and drives them. */
/** @import { RunInFull, Visit } from "../types.js" */
import { boards } from "../boards/boards.js";
import { api } from "../lib/api.js";
import { h, messageOf, setText } from "../lib/dom.js";
import { Palette } from "../lib/palette.js";
import { isImport, isLive, waitsElsewhere } from "../lib/status.js";
import { WorldMap } from "../map/map.js";
import { agentPanel } from "./agent-panel.js";
import { Following } from "./following.js";
import { runFrame } from "./frame.js";
import { keyboard } from "./keys.js";
import { ladder } from "./ladder.js";
import { Player } from "./playback/player.js";
import { timeline } from "./playback/timeline.js";
import { whatIf } from "./what-if.js";

const PANELS_MS = 150;
// Browsers limit how often the address may change.
const ADDRESS_MS = 400;

/** @param {string} reference a run's id or name @param {Visit} visit */
export async function runPage(reference, { service, query, signal }) {
  const [run] = await Promise.all([api.run(reference), document.fonts.load("600 12px Inter")]);
  /** @param {unknown} error */
  const fail = (error) => frame.fail(error);
  const player = new Player(run, wake);
  const following = new Following(player, wake);
  const palette = new Palette(run);
  const stage = run.has_map
    ? new WorldMap(player, following, palette, wake)
    : boards(player, following, palette);
  const playback = timeline(player, palette, signal, fail);
  const rungs = ladder(player, following, palette, fail);
  const agent = agentPanel(player, following, palette, signal, openRival);
  const asking = whatIf(player, service, signal, (changed) => {
    frame.take(changed);
    player.seek(changed.changed_at);
    player.play();
  });
  const keys = keyboard(stage, following, rungs.search, asking.commands, signal);
  playback.tools.append(asking.forkButton, keys.button);
  const veil = h("p.veil.floating", { role: "status" });
  stage.element.append(veil);
  let [isAwake, isAddressDue, lastFrame, lastPanels] = [false, false, 0, 0];

  /** Frames are drawn only while something moves. */
  function wake() {
    if (isAwake || signal.aborted) return;
    isAwake = true;
    requestAnimationFrame(animate);
  }

  /** @param {number} now */
  function animate(now) {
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

  /** @param {RunInFull} latest @param {boolean} isNews */
  function update(latest, isNews) {
    palette.setCohorts(latest.cohorts);
    player.update(latest);
    asking.show();
    agent.recover();
    if (!isNews || latest.time === 0) return;
    playback.refresh();
    following.refresh();
    if (sought) api.agent(run.id, sought).then(({ id }) => following.follow(id), fail);
    sought = null;
  }

  let address = location.hash;
  const asked = query.get("t");
  const time = player.calendar.fromAddress(asked ?? "0");
  player.seek(time || 0);
  if (asked === null) player.play();
  const range = player.calendar.range(run.until);
  const misread =
    !(time >= 0 && time <= run.until) &&
    `The address asks for the time “${asked}”, but it must be ${range}. The replay has opened at its ${time > 0 ? "end" : "start"}.`;
  /** Whoever follows a link takes the very latest place along. @param {MouseEvent} event */
  const beforeLeaving = ({ target }) => target instanceof HTMLAnchorElement && writeAddress();
  addEventListener("click", beforeLeaving, { signal, capture: true });
  /** An agent's name is looked up once the run has begun. */
  let sought = query.get("agent");
  if (sought && /^\d+$/.test(sought)) following.follow(Number(sought));
  if (following.id !== null) sought = null;
  const frame = runFrame(run, "", signal, update, asking.changeButton);
  update(run, true);

  const blind = "This run did not record moves, so the map updates only occasionally.";
  return h(
    "div.run",
    {},
    ...frame.parts,
    misread && h("p.notice", { role: "alert" }, misread),
    run.has_map && !run.settings.record.moves && h("p.notice", {}, blind),
    h(
      "div.stage",
      {},
      h("div.theatre", {}, stage.element, playback.element),
      h("div.panels", {}, agent.element, rungs.element),
    ),
    keys.sheet,
    ...asking.dialogs,
  );
}

/** What the map says when it has nothing, or nothing new, to show. @param {Player} player */
function veilText({ run, world, error, isLoading, isPlaying, time }) {
  if (error) return messageOf(error);
  if (waitsElsewhere(run) && (run.time === 0 || time >= run.time)) {
    return "This run waits for its sweep's command. If that has ended, resume the sweep or choose Run it here.";
  }
  if (run.time === 0 && run.status === "queued") return "Waiting for a worker…";
  if (run.time === 0) return isLive(run) ? "Simulating…" : "This run has recorded nothing yet.";
  if (isLoading) return "Loading…";
  if (isPlaying && time >= run.time) return "Waiting for the run to get further…";
  if (world?.agents.size !== 0) return "";
  return isImport(run) ? "No game has been played yet." : "Nobody is here at this time.";
}
