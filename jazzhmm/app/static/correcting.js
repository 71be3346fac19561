// The buttons in a chord's details by which a teacher corrects it.

import { ask } from "./backend.js";
import { desk } from "./desk.js";
import { button, make, messageOf, one, onSubmit, reported } from "./dom.js";

/**
 * @typedef {object} Choices as correcting.py gives them
 * @property {{ label: string, key: number, numeral: string }[]} readings
 * @property {string[]} keys
 * @property {number} key
 * @property {[number, number]} bars from this chord to the end of its key area
 * @property {number} last_bar
 * @property {boolean} corrected
 */

/** @param {{ indices: number[], actions: HTMLElement }} chord */
async function offer({ indices, actions }) {
  if (!desk.drawn || !desk.isCurrent()) return;
  const [request, work] = [{ ...desk.drawn.request, indices }, desk.work];
  /** @type {Choices} */
  const choices = await ask("choices", request);
  const form = document.importNode(/** @type {HTMLTemplateElement} */ (one("#corrector")).content, true);
  const refusal = one(".refusal", form);

  /** @param {object} change */
  async function correct(change) {
    try {
      const { corrections } = await ask("correct", { ...request, ...change });
      if (work !== desk.work) throw new Error("The chart has changed. Choose the chord again.");
      desk.correct(corrections);
    } catch (error) {
      refusal.textContent = messageOf(error);
    }
  }

  const buttons = choices.readings.map(({ label, key, numeral }) => button(label, () => correct({ key, numeral })));
  if (choices.corrected) buttons.push(button("Take back my correction", () => correct({})));
  one(".readings", form).append(...(buttons.length ? [make("p", {}, "Read it another way:"), ...buttons] : []));

  const [first, last, key, numeral] = ["first", "last", "key", "numeral"].map(
    (name) => /** @type {HTMLInputElement} */ (one(`[name=${name}]`, form)),
  );
  key.append(...choices.keys.map((name, number) => make("option", { value: String(number) }, name)));
  [first.value, last.value, key.value] = [...choices.bars, choices.key].map(String);
  first.max = last.max = String(choices.last_bar);
  onSubmit(one(".passage", form), () =>
    correct({ key: Number(key.value), bars: [first.valueAsNumber, last.valueAsNumber] }),
  );
  onSubmit(one(".numeral", form), () => correct({ numeral: numeral.value }));
  const more = one("details", form);
  more.addEventListener("toggle", () => more.scrollIntoView({ block: "nearest" }));
  actions.replaceChildren(form);
}

export function startCorrecting() {
  one("#sheet").addEventListener("chordselect", (event) => {
    const { detail } = /** @type {CustomEvent} */ (event);
    if (detail) reported(offer)(detail);
  });
}
