// Starts the app. desk.js holds the tune, and each of the other modules looks after one part of the page.

import { startCorrecting } from "./correcting.js";
import { desk } from "./desk.js";
import { one, onClick, reported } from "./dom.js";
import { chartEditor, startDrawing } from "./drawing.js";
import { startFinding } from "./finding.js";
import { startGrammar } from "./grammar.js";
import { startImporting } from "./importing.js";
import { startLibrary } from "./library.js";
import { followAddress } from "./links.js";
import { startPanels } from "./panels.js";
import { startPlayer } from "./player.js";
import { startSaving, takeUpDraft } from "./saving.js";
import { startSetList } from "./setlist.js";
import { keepSetting, setting } from "./settings.js";
import { startSharing } from "./sharing.js";

function startUndo() {
  onClick("#undo", () => desk.undo());
  onClick("#redo", () => desk.redo());
  desk.on("open edit", () => {
    /** @type {HTMLButtonElement} */ (one("#undo")).disabled = !desk.past.length;
    /** @type {HTMLButtonElement} */ (one("#redo")).disabled = !desk.future.length;
  });

  // Typing and correcting share one history, which stands in for the text area's own. Other fields keep theirs.
  addEventListener("keydown", (event) => {
    const key = (event.ctrlKey || event.metaKey) && !event.altKey ? event.key.toLowerCase() : "";
    const target = /** @type {Element} */ (event.target);
    if (!["z", "y"].includes(key) || target.matches("input, #grammar")) return;
    event.preventDefault();
    if (key === "y" || event.shiftKey) desk.redo();
    else desk.undo();
  });
  chartEditor.area.addEventListener("beforeinput", (event) => {
    if (!event.inputType.startsWith("history")) return;
    event.preventDefault();
    if (event.inputType === "historyRedo") desk.redo();
    else desk.undo();
  });
}

function startTransposing() {
  const [key, instrument] = ["#key", "#instrument"].map((id) => /** @type {HTMLSelectElement} */ (one(id)));
  key.addEventListener("change", () => desk.look({ key: key.value }));
  instrument.addEventListener("change", () => {
    desk.look({ instrument: instrument.value });
    try {
      keepSetting("instrument", instrument.value);
    } catch {
      // With no storage, it is chosen for this visit only.
    }
  });
  desk.view = { ...desk.view, instrument: setting("instrument") ?? "C" };
  desk.on("open look", () => (instrument.value = desk.view.instrument));
}

startDrawing();
startCorrecting();
startUndo();
startTransposing();
startPlayer();
startSaving();
startImporting();
startLibrary();
startFinding();
startSetList();
startSharing();
startGrammar();
startPanels();

const typedEarly = chartEditor.area.value; // before the scripts had loaded
desk.on("open edit", () => (one("#welcome").hidden = desk.turn > 1));
desk.open(chartEditor.area.defaultValue);
const isAtDraft = takeUpDraft();
if (desk.turn === 1 && typedEarly !== desk.work.text) desk.type(typedEarly);
addEventListener("hashchange", reported(followAddress));
if (!isAtDraft) reported(followAddress)();
