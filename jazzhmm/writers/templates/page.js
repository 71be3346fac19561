"use strict";
const main = document.querySelector("main");
const reading = document.getElementById("reading");
const words = (text) => (text ? text.split(" ") : []);

// Scroll a pane, but never the page, to show an element in it.
function reveal(element, pane) {
  const box = element.getBoundingClientRect();
  const frame = pane.getBoundingClientRect();
  if (box.top < frame.top || box.bottom > frame.bottom) pane.scrollTop += box.top - frame.top - frame.height / 2;
}

// Where an arrow key, Home or End leads in a list.
function stepped(list, current, key, back, forth) {
  const place = { [back]: list.indexOf(current) - 1, [forth]: list.indexOf(current) + 1, Home: 0, End: list.length - 1 };
  return list[place[key]];
}

// A chord, its point and its leaf list the same played chords in data-i, and a chord lists its targets in data-to.
const indexes = new WeakMap();
let lit = [];

function indexOf(article) {
  if (!indexes.has(article)) {
    const index = new Map();
    for (const element of article.querySelectorAll("[data-i], [data-end]")) {
      for (const name of element.dataset.end ? ["end" + element.dataset.end] : words(element.dataset.i)) {
        if (!index.has(name)) index.set(name, []);
        index.get(name).push(element);
      }
    }
    indexes.set(article, index);
  }
  return indexes.get(article);
}

function light(source) {
  for (const element of lit) element.classList.remove("lit", "target");
  lit = [];
  reading.textContent = source?.querySelector("title")?.textContent ?? "";
  reading.hidden = !reading.textContent;
  if (!source) return;
  const index = indexOf(source.closest("article"));
  const find = (names) => [...new Set(names.flatMap((name) => index.get(name) ?? []))];
  const own = find(words(source.dataset.i));
  const targets = find(words(source.dataset.to));
  const arrows = find(targets.filter((e) => e.matches(".chord")).map((e) => "end" + words(e.dataset.i)[0]));
  for (const element of targets) element.classList.add("target");
  for (const element of [...own, ...arrows]) element.classList.add("lit");
  lit = [...own, ...targets, ...arrows];
  for (const kind of [".point", ".leaf"]) {
    const element = own.find((e) => e.matches(kind));
    if (element && !source.matches(kind)) reveal(element, element.closest(".pane"));
  }
}

const linked = (element) => element?.closest("[data-i]");
main.addEventListener("pointerover", (event) => light(linked(event.target) ?? linked(document.activeElement)));
main.addEventListener("pointerleave", () => light(linked(document.activeElement)));
main.addEventListener("focusin", (event) => light(linked(event.target)));
main.addEventListener("focusout", () => light(null));
main.addEventListener("keydown", (event) => {
  const chord = event.target.closest(".chord");
  if (!chord || event.altKey || event.ctrlKey || event.metaKey) return;
  if (event.key === "Escape") return light(null);
  const chords = [...chord.closest(".sheet").querySelectorAll(".chord[tabindex]")];
  const next = stepped(chords, chord, event.key, "ArrowLeft", "ArrowRight");
  if (next) event.preventDefault(), next.focus();
});

function playlist(nav) {
  const PRINTABLE = 100;
  const [search, status, button, list] = ["input", "span", "button", "ol"].map((tag) => nav.querySelector(tag));
  const links = [...list.querySelectorAll("a")];
  // Case, accents and punctuation do not matter, and B♭ is found by "Bb".
  const plain = (text) =>
    text.toLowerCase().normalize("NFKD").replaceAll("♭", "b").replaceAll("♯", "#").replace(/[^\p{L}\p{N}\s#]/gu, "");
  const names = new Map(links.map((link) => [link, [...link.children].map((part) => plain(part.textContent))]));
  let listed = links;
  let current;

  async function article(link) {
    const packed = link.nextElementSibling;
    if (!packed) return document.getElementById(link.hash.slice(1));
    const bytes = Uint8Array.from(atob(packed.textContent), (letter) => letter.charCodeAt(0));
    const template = document.createElement("template");
    template.innerHTML = await new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).text();
    template.content.firstChild.classList.add("packed");
    return template.content.firstChild;
  }

  async function show(chosen) {
    const opened = current;
    const articles = await Promise.all(chosen.map(article));
    if (opened !== current) return; // another tune was opened meanwhile
    light(null);
    for (const old of [...main.children]) old.matches(".packed") ? old.remove() : (old.hidden = true);
    for (const element of articles) (element.hidden = false), main.append(element);
  }

  // The index is one stop for Tab, and the arrow keys move within it.
  function settle() {
    const stop = listed.includes(current) ? current : listed[0];
    for (const link of links) link.tabIndex = link === stop ? 0 : -1;
  }

  async function open() {
    current?.removeAttribute("aria-current");
    current = links[location.hash.replace("#tune-", "") - 1] ?? links[0];
    current.setAttribute("aria-current", "page");
    document.title = current.firstChild.textContent;
    settle();
    await show([current]);
    reveal(current, list);
    scrollTo(0, 0);
  }

  function filter() {
    const query = plain(search.value).trim().split(/\s+/);
    const phrase = query.join(" ");
    const isKey = /^[a-g][b#]? (maj|min)(or?)?$/.test(phrase);
    listed = links.filter((link) => {
      const [title, key] = names.get(link);
      return isKey ? key.startsWith(phrase) || title.includes(phrase) : query.every((word) => title.includes(word));
    });
    const kept = new Set(listed);
    for (const link of links) link.parentNode.hidden = !kept.has(link);
    const total = links.length.toLocaleString("en") + " tunes";
    status.textContent = kept.size < links.length ? `${kept.size.toLocaleString("en")} of ${total}` : total;
    button.hidden = kept.size < 2 || kept.size > PRINTABLE;
    settle();
  }

  search.addEventListener("input", filter);
  nav.addEventListener("keydown", (event) => {
    if (event.target === search && event.key === "Enter") return listed[0]?.click();
    if (event.target === search && event.key !== "ArrowDown") return;
    const next = stepped([search, ...listed], event.target, event.key, "ArrowUp", "ArrowDown");
    if (next) event.preventDefault(), next.focus();
  });
  addEventListener("keydown", (event) => {
    if (event.key === "/" && event.target !== search) event.preventDefault(), search.select(), search.focus();
  });
  button.addEventListener("click", async () => {
    await show(listed);
    addEventListener("afterprint", () => show([current]), { once: true });
    print();
  });
  addEventListener("hashchange", open);
  filter();
  if (links.length) open();
}

if (document.querySelector("nav")) playlist(document.querySelector("nav"));
