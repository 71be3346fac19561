// The list of tunes, and its search.

import { desk } from "./desk.js";
import { counted, latestOnly, make, one, onClick, reported } from "./dom.js";
import { hits, isRanked } from "./finding.js";
import { isShown, onShow, showSheet } from "./panels.js";
import { currentId, isRemovable, openTune, removeTune } from "./saving.js";
import { searcher } from "./search.js";
import { addButton, setList } from "./setlist.js";
import { store } from "./stores.js";

/** @typedef {import("./stores.js").Listed} Listed */

const BATCH = 80; // lines that are drawn at a time
const EMPTY = "No charts yet. Any that you type or add is kept here.";

const search = /** @type {HTMLInputElement} */ (one("#search"));
const [list, more] = [one("#tunes"), one("#more")];
const collator = new Intl.Collator(undefined, { numeric: true, sensitivity: "base" });

let total = 0;
let shelved = ""; // the tunes as they were last listed, in JSON
let find = searcher(/** @type {Listed[]} */ ([]));
/** @type {Listed[]} */
let found = [];

/** @param {Listed} tune */
async function open(tune) {
  await openTune(tune.id, setList().find((entry) => entry.id === tune.id)?.key);
  showSheet();
}

/** @param {Listed} tune */
function lineOf(tune) {
  const below = hits?.get(tune.id)?.words || tune.composer;
  const words = [make("b", {}, tune.title), make("i", {}, tune.key), make("small", {}, below)];
  const opener = make(
    "button",
    { type: "button", className: "tune", value: tune.id, onclick: reported(() => open(tune)) },
    ...words,
  );
  return make("li", {}, opener, addButton(tune));
}

function markCurrent() {
  one("#remove").hidden = !isRemovable();
  for (const opener of list.querySelectorAll("button"))
    opener.ariaCurrent = opener.matches(".tune") && opener.value === currentId ? "true" : null;
}

function showMore(count = BATCH) {
  list.append(...found.slice(list.children.length, list.children.length + count).map(lineOf));
  more.hidden = list.children.length >= found.length;
  markCurrent();
}

/** Those that a question of harmony has found. Tunes that are alike keep the order of their likeness. */
function among(/** @type {Listed[]} */ tunes) {
  const byId = new Map(tunes.map((tune) => [tune.id, tune]));
  if (isRanked()) return [...(hits?.keys() ?? [])].flatMap((id) => byId.get(id) ?? []);
  return tunes.filter((tune) => !hits || hits.has(tune.id));
}

function filter(count = BATCH) {
  found = among(find(search.value));
  const all = counted(total, "tune");
  const shown = found.length < total ? `${found.length.toLocaleString("en")} of ${all}` : all;
  one("#count").textContent = total ? shown : EMPTY;
  list.replaceChildren();
  showMore(count);
}

function filterAfresh() {
  filter();
  one("#shelf").scrollTop = 0;
}

/** Lines are drawn again only if the tunes have changed, since one may be under a finger. @param {Listed[]} tunes */
function shelve(tunes) {
  if (JSON.stringify(tunes) === shelved) return;
  [shelved, total] = [JSON.stringify(tunes), tunes.length];
  find = searcher(tunes.sort((a, b) => collator.compare(a.title, b.title)));
  const scroll = one("#shelf").scrollTop;
  const focused = /** @type {HTMLButtonElement | null} */ (list.querySelector(":focus"));
  filter(Math.max(list.children.length, BATCH));
  if (focused) one(`.${focused.className}[value="${CSS.escape(focused.value)}"]`, list)?.focus();
  one("#shelf").scrollTop = scroll;
}

export const refreshLibrary = latestOnly(async () => {
  if (!shelved) one("#count").textContent = "Reading the library…";
  const { place, tunes, problems } = await store.list();
  shelve(tunes.map(({ id, title, composer, key, about }) => ({ id, title, composer, key, about })));
  one("#place").textContent = place;
  one("#problems").hidden = !problems.length;
  one("#problems summary").textContent = `${counted(problems.length, "thing")} could not be read`;
  one("#problems ul").replaceChildren(...problems.slice(0, BATCH).map((problem) => make("li", {}, problem)));
});

/** The arrow keys go up and down the list, and up to the search. @param {KeyboardEvent} event */
function walk(event) {
  const step = { ArrowUp: -1, ArrowDown: 1 }[event.key];
  const stops = [search, .../** @type {NodeListOf<HTMLElement>} */ (list.querySelectorAll(".tune"))];
  const place = stops.indexOf(/** @type {HTMLElement} */ (event.target));
  if (!step || place < 0) return;
  event.preventDefault();
  stops[place + step]?.focus();
}

export function startLibrary() {
  onShow("library", reported(refreshLibrary));
  desk.on("open", markCurrent);
  desk.addEventListener("saved", (event) => {
    markCurrent();
    const isListed = found.some((tune) => tune.id === /** @type {CustomEvent} */ (event).detail.id);
    if (isShown("library") && !isListed) reported(refreshLibrary)();
  });
  search.addEventListener("input", filterAfresh);
  desk.on("found", filterAfresh);
  search.addEventListener(
    "keydown",
    reported(async (event) => event.key === "Enter" && found.length && open(found[0])),
  );
  one("#library-panel").addEventListener("keydown", walk);
  onClick("#remove", async () => {
    await removeTune();
    search.focus();
  });
  onClick("#more", () => showMore());
  new IntersectionObserver(([entry]) => entry.isIntersecting && showMore(), {
    root: one("#shelf"),
    rootMargin: "400px",
  }).observe(more);
}
