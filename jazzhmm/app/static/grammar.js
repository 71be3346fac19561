// The grammar tab. The edited text is kept in this browser, and tunes are analysed with it for as long as it can be read.

import { ask } from "./backend.js";
import { desk } from "./desk.js";
import { button, counted, dismiss, download, latestOnly, messageOf, notify, one, onClick, reported } from "./dom.js";
import { editor } from "./editor.js";
import { onShow } from "./panels.js";
import { keepSetting, setting } from "./settings.js";

const PAUSE = 500; // milliseconds after the last key

const grammar = editor("grammar");
const status = one("#checked");
const reset = /** @type {HTMLButtonElement} */ (one("#reset-grammar"));
let packaged = "";
let stored = ""; // what this tab last read from the storage or wrote to it
let timer = 0;

/**
 * @param {import("./desk.js").Mark[]} marks
 * @param {boolean} usable
 */
function verdict(marks, usable) {
  const findings = marks.filter((mark) => mark.level !== "note").length;
  const found = findings ? `${counted(findings, "finding")}.` : "No findings.";
  return usable ? found : `${found} The sheet keeps the last grammar that could be read.`;
}

const check = latestOnly(async () => {
  const text = grammar.area.value;
  const isEdited = text !== packaged;
  status.textContent = "Checking…";
  /** @type {{ marks: import("./desk.js").Mark[], usable: boolean }} */
  const { marks, usable } = isEdited ? await ask("grammar", { text }) : { marks: [], usable: true };
  if (text !== grammar.area.value) return;
  grammar.mark(marks);
  status.textContent = isEdited ? verdict(marks, usable) : "This is the grammar that comes with jazzhmm.";
  reset.disabled = !isEdited;
  if (!usable) return;
  dismiss("unread grammar");
  desk.look({ grammar: isEdited ? text : null });
  one("#edited").hidden = !isEdited;
});

/** Another tab's edit is not overwritten before the user has had the chance to take it. */
function keep() {
  const text = grammar.area.value === packaged ? "" : grammar.area.value;
  try {
    const theirs = kept();
    if (theirs && theirs !== stored) {
      const buttons = [button("Download the other tab’s", () => download("other.ccg", theirs))];
      notify("Another tab has edited the grammar too. This tab’s is now the one that is kept.", {
        topic: "grammar",
        isBad: true,
        buttons,
      });
    }
    keepSetting("grammar", text);
    stored = text;
  } catch (error) {
    notify(`Your grammar is not saved: ${messageOf(error)}`, { topic: "grammar", isBad: true });
  }
}

/** The edited grammar, if there is one. */
const kept = () => setting("grammar") ?? "";

const load = latestOnly(async () => {
  if (packaged) return;
  grammar.area.readOnly = true;
  packaged = (await ask("grammar", {})).text;
  stored = kept();
  Object.assign(grammar.area, { value: stored || packaged, readOnly: false });
  await check();
  if (stored && stored !== packaged && desk.view.grammar === null) {
    const text = "Your edited grammar cannot be read, so the one that comes with jazzhmm is in use. See Grammar.";
    notify(text, { topic: "unread grammar", isBad: true });
  }
});

export function startGrammar() {
  onShow("grammar", reported(load));
  if (kept()) reported(load)();
  grammar.area.addEventListener("input", () => {
    keep();
    clearTimeout(timer);
    timer = setTimeout(reported(check), PAUSE);
  });
  onClick("#save-grammar", () => download("mine.ccg", grammar.area.value));
  onClick("#to-names", () => {
    const line = grammar.area.value.split("\n").findIndex((text) => /^(kind|hear|name) /.test(text)) + 1;
    if (line) grammar.goTo([line, 1, 1]);
  });
  onClick("#reset-grammar", async () => {
    if (!confirm("Throw away your changes to the grammar?")) return;
    grammar.area.value = packaged;
    keep();
    grammar.area.focus();
    await check();
  });
}
