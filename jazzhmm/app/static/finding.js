// Finds the library's tunes by progression, by device or by likeness, and lights the bars that were found.
//
// Python must first have analysed each tune, as finding.py explains. What it makes is kept in this browser.

import { ask, isStatic } from "./backend.js";
import { desk, workOf } from "./desk.js";
import { counted, latestOnly, messageOf, one, onClick, onSubmit } from "./dom.js";
import { currentId, save } from "./saving.js";
import { inTransaction, resultOf, store } from "./stores.js";

/** @typedef {import("./stores.js").Listed} Listed */
/** @typedef {{ words: string, chords: [start: number, stop: number][] }} Hit */
/** @typedef {{ id: string, maker: string, entry: object }} Kept whose id is a stamp */

const ANALYSED_AT_ONCE = isStatic ? 4 : 50; // in the browser, a keystroke waits for them
const FETCHED_AT_ONCE = 200;

const form = /** @type {HTMLFormElement} */ (one("#finder form"));
const [progression, device, substitutes] = ["progression", "device", "substitutes"].map(
  (name) => /** @type {HTMLInputElement} */ (one(`[name=${name}]`, form)),
);
const status = one("#finding");

/** What was found in each tune, by its id and in order, or null if nothing is asked. @type {Map<string, Hit> | null} */
export let hits = null;
/** The tune whose likes are asked for, if any. @type {{ id: string | null, title: string, text: string } | null} */
let model = null;
let asked = 0; // how many questions there have been, by which work on an old one knows to stop

export const isRanked = () => Boolean(hits && model);

/** @param {Listed} tune */
const stampOf = (tune) => `${tune.version} ${tune.id}`;

/**
 * @template Item
 * @param {Item[]} items
 * @param {number} size
 */
function* batches(items, size) {
  for (let start = 0; start < items.length; start += size) yield items.slice(start, start + size);
}

/**
 * The entries are only a cache, so a browser that will not keep them costs only time.
 * @template Result
 * @param {(entries: IDBObjectStore) => Promise<Result>} work
 */
const withEntries = (work) => inTransaction("readwrite", work, "entries").catch(() => undefined);

/**
 * Give Python the entries that are kept, and drop those of other tunes or other releases.
 * @param {string[]} stamps
 * @param {string} maker
 */
async function recall(stamps, maker) {
  const wanted = new Set(stamps);
  const kept = await withEntries(async (entries) => {
    /** @type {Kept[]} */
    const all = await resultOf(entries.getAll());
    const isGood = (/** @type {Kept} */ each) => each.maker === maker && wanted.has(each.id);
    for (const each of all) if (!isGood(each)) entries.delete(each.id);
    return all.filter(isGood);
  });
  for (const batch of batches(kept ?? [], FETCHED_AT_ONCE)) {
    await ask("learn", { tunes: batch.map(({ id, entry }) => ({ stamp: id, entry })) });
  }
}

/**
 * @param {Listed[]} tunes
 * @param {string} maker
 * @param {() => boolean} isWanted
 */
async function analyse(tunes, maker, isWanted) {
  let done = 0;
  for (const fetched of batches(tunes, FETCHED_AT_ONCE)) {
    const { texts } = await store.texts(fetched.map((tune) => tune.id));
    for (const batch of batches(fetched, ANALYSED_AT_ONCE)) {
      if (!isWanted()) return;
      status.textContent = `Analysing your library, once: ${done.toLocaleString("en")} of ${counted(tunes.length, "tune")}`;
      const lessons = batch.map((tune) => ({ stamp: stampOf(tune), work: workOf(texts[tune.id] ?? "") }));
      const { entries } = await ask("learn", { tunes: lessons });
      await withEntries(async (kept) => Object.entries(entries).map(([id, entry]) => kept.put({ id, maker, entry })));
      done += batch.length;
    }
  }
}

/** @param {() => boolean} isWanted */
async function search(isWanted) {
  await save();
  const { tunes } = await store.list();
  const byStamp = new Map(tunes.map((tune) => [stampOf(tune), tune]));
  const conditions = { progression: progression.value, device: device.value, substitutes: substitutes.checked };
  const request = { stamps: [...byStamp.keys()], ...conditions, like: model && { text: model.text } };
  let reply = await ask("find", request);
  if (reply.missing) {
    await recall(request.stamps, reply.maker);
    reply = await ask("find", request);
  }
  while (reply.missing && isWanted()) {
    const missing = new Set(reply.missing);
    await analyse(tunes.filter((tune) => missing.has(stampOf(tune))), reply.maker, isWanted);
    reply = await ask("find", request);
  }
  if (!isWanted()) return;
  hits = new Map(reply.hits.map((/** @type {Hit & { stamp: string }} */ hit) => [byStamp.get(hit.stamp)?.id, hit]));
  if (model?.id) hits.delete(model.id);
  const unread = reply.unread ? `${counted(reply.unread, "chart")} could not be searched.` : "";
  status.textContent = model ? `Most like ${model.title}. ${unread}` : unread;
}

const answer = latestOnly(async () => {
  const number = asked;
  const isAsked = Boolean(model || progression.value.trim() || device.value);
  hits = null;
  status.textContent = isAsked ? "Searching…" : "";
  status.className = "quiet";
  try {
    if (isAsked) await search(() => number === asked);
  } catch (error) {
    Object.assign(status, { textContent: messageOf(error), className: "refusal" });
  }
  one("#unfind").hidden = !isAsked;
  desk.dispatchEvent(new Event("found"));
});

/** @param {typeof model} tune */
function askAfresh(tune = null) {
  model = tune;
  asked += 1;
  return answer();
}

function light() {
  const slices = hits?.get(currentId ?? "")?.chords ?? [];
  for (const chord of /** @type {NodeListOf<SVGElement>} */ (document.querySelectorAll("#sheet .chord[data-i]"))) {
    const indices = (chord.dataset.i ?? "").split(" ").map(Number);
    chord.classList.toggle("found", slices.some(([start, stop]) => indices.some((i) => start <= i && i < stop)));
  }
}

export function startFinding() {
  onSubmit(form, () => askAfresh());
  for (const field of [device, substitutes]) field.addEventListener("change", () => askAfresh());
  onClick("#like", () => {
    form.reset();
    return askAfresh({ id: currentId, title: desk.drawn?.reply.title ?? "this tune", text: desk.work.text });
  });
  onClick("#unfind", () => {
    form.reset();
    progression.focus();
    return askAfresh();
  });
  desk.on("drawn found", light);
  desk.on("edit", () => hits?.get(currentId ?? "")?.chords.splice(0)); // they were counted in the tune as it was
}
