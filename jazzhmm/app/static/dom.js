// Small helpers for the page. Users' text only ever goes in as text.

const BRIEF = 5000; // milliseconds

/**
 * @template {HTMLElement} [Found=HTMLElement]
 * @param {string} selector
 * @param {ParentNode} parent
 */
export const one = (selector, parent = document) => /** @type {Found} */ (parent.querySelector(selector));

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 * @param {(Node | string)[]} children
 */
export function make(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

/**
 * @param {string} label
 * @param {() => unknown} action whose failure the user is told of
 * @param {string} name what it is called, if its label does not say
 */
export function button(label, action, name = "") {
  const element = make("button", { type: "button", onclick: reported(action) }, label);
  if (name) element.ariaLabel = element.title = name;
  return element;
}

/** @param {unknown} error */
export const messageOf = (error) => (error instanceof Error ? error.message : String(error));

/**
 * An action that tells the user if it fails.
 * @template {unknown[]} Arguments
 * @param {(...given: Arguments) => unknown} action
 * @param {string} topic of the notice
 */
export function reported(action, topic = "failure") {
  return async (/** @type {Arguments} */ ...given) => {
    try {
      await action(...given);
    } catch (error) {
      notify(messageOf(error), { topic, isBad: true });
    }
  };
}

/**
 * @param {string} selector
 * @param {() => unknown} action
 */
export function onClick(selector, action) {
  for (const element of document.querySelectorAll(selector)) element.addEventListener("click", reported(action));
}

/**
 * @param {HTMLElement} form
 * @param {() => void} action
 */
export function onSubmit(form, action) {
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    action();
  });
}

/**
 * Tell the user something, until they close it or another notice on its topic comes. Brief good news goes by itself.
 * @param {string} text
 * @param {{ topic: string, isBad?: boolean, details?: string[], buttons?: HTMLElement[], isBrief?: boolean }} options
 */
export function notify(text, { topic, isBad = false, details = [], buttons = [], isBrief = false }) {
  dismiss(topic);
  const notice = make("div", { className: isBad ? "notice bad" : "notice" }, make("p", {}, text), ...buttons);
  notice.dataset.topic = topic;
  notice.append(button("×", () => notice.remove(), "Close this notice"));
  if (details.length)
    notice.append(make("ul", { tabIndex: 0 }, ...details.slice(0, 200).map((line) => make("li", {}, line))));
  one("#notices").append(notice);
  if (isBrief) setTimeout(() => notice.remove(), BRIEF);
}

/** @param {string} topic */
export function dismiss(topic) {
  document.querySelector(`[data-topic="${topic}"]`)?.remove();
}

/**
 * @param {number} count
 * @param {string} noun
 */
export const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

/** @param {string} note such as Bb */
export const engraved = (note) => note.replace("b", "♭").replace("#", "♯");

/**
 * @param {string} name
 * @param {BlobPart} content
 */
export function download(name, content) {
  const href = URL.createObjectURL(new Blob([content], { type: "application/octet-stream" }));
  make("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** @param {string} text */
export const fromBase64 = (text) => Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0));

/**
 * @param {Blob} blob
 * @returns {Promise<string>}
 */
export function toBase64(blob) {
  const reader = new FileReader();
  reader.readAsDataURL(blob);
  return new Promise((resolve, reject) => {
    reader.onload = () => resolve(String(reader.result).replace(/^data:.*?(;base64,|$)/, ""));
    reader.onerror = () => reject(reader.error);
  });
}

/**
 * Runs a task at most once at a time. Calls that come while it runs lead to one more run, so the last is never lost.
 * @param {() => Promise<void>} task
 * @returns {() => Promise<void>} which ends when the task has run since the call
 */
export function latestOnly(task) {
  /** @type {Promise<void> | null} */
  let running = null;
  let isWanted = false;

  async function run() {
    try {
      while (isWanted) {
        isWanted = false;
        await task().catch((error) => isWanted || Promise.reject(error)); // a later run may yet succeed
      }
    } finally {
      running = null;
    }
  }

  return () => {
    isWanted = true;
    return (running ??= run());
  };
}
