// The set list: tunes of the library in a chosen order, each in the key that was last chosen for it.

import { desk } from "./desk.js";
import { button, counted, engraved, make, one, onClick, reported } from "./dom.js";
import { showPanel, showSheet } from "./panels.js";
import { currentId, openTune } from "./saving.js";
import { keepSetting, setting } from "./settings.js";

/** @typedef {{ id: string, title: string, key: string }} Entry */

// A browser has one storage for an address, whichever folder is served there, so each folder's list has its own name.
// A folder starts from any list that was kept without one.
const { folder } = document.documentElement.dataset;
const NAME = folder ? `set-${folder}` : "set";
const LARGEST = 200; // as requests.py has it
const [EARLIER, LATER, OUT] = ["↑", "↓", "×"];

const list = one("#set ol");

/** It is read afresh each time, since another tab may have changed it. @returns {Entry[]} */
export function setList() {
  try {
    return JSON.parse(setting(NAME) ?? setting("set") ?? "[]");
  } catch {
    return [];
  }
}

/** @param {Entry[]} entries */
function replace(entries) {
  if (entries.length > LARGEST) throw new Error(`A set list holds up to ${LARGEST} tunes.`);
  keepSetting(NAME, JSON.stringify(entries));
  draw();
}

/**
 * @param {string | null} id
 * @param {Partial<Entry>} changes
 */
function update(id, changes) {
  const entries = setList();
  if (entries.some((entry) => entry.id === id))
    replace(entries.map((entry) => (entry.id === id ? { ...entry, ...changes } : entry)));
}

/**
 * The list is drawn afresh after a change, so the focus has to be put back.
 * @param {number} place
 * @param {string} sign on a button of that line
 */
function focusOn(place, sign) {
  const buttons = [...(list.children[place]?.querySelectorAll("button") ?? [])];
  (buttons.find((each) => each.textContent === sign) ?? one("#search")).focus();
}

/**
 * @param {number} place
 * @param {-1 | 1} step
 */
function move(place, step) {
  const entries = setList();
  const [entry] = entries.splice(place, 1);
  const to = Math.min(Math.max(place + step, 0), entries.length);
  entries.splice(to, 0, entry);
  replace(entries);
  focusOn(to, step < 0 ? EARLIER : LATER);
}

/** @param {number} place */
function takeOut(place) {
  const entries = setList().filter((_, other) => other !== place);
  replace(entries);
  focusOn(Math.min(place, entries.length - 1), OUT);
}

/**
 * @param {Entry} entry
 * @param {number} place
 */
function lineOf({ id, title, key }, place) {
  const name = key ? `${title}, in ${engraved(key)}` : title;
  const opener = button(name, async () => {
    await openTune(id, key);
    showSheet();
  });
  return make(
    "li",
    {},
    opener,
    button(EARLIER, () => move(place, -1), `Earlier: ${title}`),
    button(LATER, () => move(place, 1), `Later: ${title}`),
    button(OUT, () => takeOut(place), `Take out: ${title}`),
  );
}

function draw() {
  const entries = setList();
  one("#set").hidden = !entries.length;
  list.replaceChildren(...entries.map(lineOf));
  for (const adder of /** @type {NodeListOf<HTMLButtonElement>} */ (document.querySelectorAll("#tunes .add"))) {
    adder.ariaPressed = String(entries.some((entry) => entry.id === adder.value));
  }
  const choice = /** @type {HTMLInputElement} */ (one("#scope [value=set]"));
  choice.disabled = !entries.length;
  if (choice.disabled) one("#scope [value=tune]").click();
  one("#scope span").textContent = entries.length
    ? `The set list, of ${counted(entries.length, "tune")}`
    : "A set list: make one with + in the library";
}

/** The button that puts a tune of the library in the set, or takes it out. @param {{ id: string, title: string }} tune */
export function addButton({ id, title }) {
  const isIn = () => setList().some((entry) => entry.id === id);
  const toggle = () =>
    replace(isIn() ? setList().filter((entry) => entry.id !== id) : [...setList(), { id, title, key: "" }]);
  return Object.assign(button("", toggle, `In the set list: ${title}`), {
    className: "add",
    value: id,
    ariaPressed: String(isIn()),
  });
}

export function startSetList() {
  one("#key").addEventListener(
    "change",
    reported(() => update(currentId, { key: /** @type {HTMLSelectElement} */ (one("#key")).value })),
  );
  desk.addEventListener("saved", (event) => {
    const { before, id, title } = /** @type {CustomEvent} */ (event).detail;
    if (before && id) update(before, { id, title });
    else if (before) replace(setList().filter((entry) => entry.id !== before));
  });
  onClick("#clear-set", () => {
    replace([]);
    one("#search").focus();
  });
  onClick("#share-set", () => {
    showPanel("share");
    one("#scope [value=set]").click();
    one("#print").focus();
  });
  addEventListener("storage", draw);
  draw();
}
