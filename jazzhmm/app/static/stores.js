// Where the library is kept: in the served folder, or in this browser. Each tune is a text with a version, and a
// save that does not name the present version is a conflict.

import { isStatic, post } from "./backend.js";

/**
 * @typedef {{ title: string, composer: string, key: string, about: string }} Summary
 * @typedef {Summary & { id: string, version?: string }} Listed
 * @typedef {Summary & { text: string }} Tune whose summary is blank if its text has not been read
 * @typedef {{ text: string, version: string, own: boolean, warnings: string[] }} Loaded `own` if it may be saved over
 * @typedef {{ id: string | null, version: string | null }} Address
 * @typedef {{ id: string, version: string, conflict?: undefined } | { conflict: true }} Saved
 *
 * @typedef {object} Store
 * @property {() => Promise<{ place: string, tunes: Listed[], problems: string[] }>} list
 * @property {(id: string) => Promise<Loaded>} load
 * @property {(ids: string[]) => Promise<{ texts: Record<string, string> }>} texts of those that can be read
 * @property {(tune: Address & Tune) => Promise<Saved>} save as a new tune, if its id is null
 * @property {(tunes: Tune[]) => Promise<{ ids: string[] }>} add
 * @property {(tune: Address) => Promise<{ conflict?: boolean }>} remove
 */

/** @param {Tune} tune */
export const titleOf = ({ title, text }) => title || text.match(/^title:(.*)/im)?.[1].trim() || "Untitled";

/** @type {Store} */
const folder = {
  list: async () => {
    const listing = await post("library/list", {});
    return { ...listing, place: `Your charts are plain files in ${listing.place}` };
  },
  load: (id) => post("library/load", { id }),
  texts: (ids) => post("library/texts", { ids }),
  save: ({ id, version, title, text }) => post("library/save", { id, version, title, text }),
  add: (tunes) => post("library/add", { tunes: tunes.map(({ title, text }) => ({ title, text })) }),
  remove: ({ id, version }) => post("library/remove", { id, version }),
};

const IN_THE_BROWSER =
  "Your charts are kept in this browser only, and clearing its data deletes them. Download them now and then.";

/**
 * @template Result
 * @param {IDBRequest<Result>} request
 * @returns {Promise<Result>}
 */
export function resultOf(request) {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}

/** @param {string} name of its one store. Only that of the tunes holds the user's work. */
function openDatabase(name) {
  const request = indexedDB.open(name === "tunes" ? "jazzhmm" : `jazzhmm-${name}`, 1);
  request.onupgradeneeded = () => request.result.createObjectStore(name, { keyPath: "id" });
  return resultOf(request);
}

/**
 * Do all of some work or none of it, with no other tab in between.
 * @template Result
 * @param {IDBTransactionMode} mode
 * @param {(tunes: IDBObjectStore) => Promise<Result>} work
 */
export async function inTransaction(mode, work, name = "tunes") {
  const database = await openDatabase(name); // afresh, since a browser may close it while the page is idle
  const transaction = database.transaction(name, mode);
  database.close(); // once the transaction is over
  const done = new Promise((resolve, reject) => {
    transaction.oncomplete = resolve;
    transaction.onabort = () => reject(transaction.error ?? new Error("the browser’s storage refused it"));
  });
  const [result] = await Promise.all([work(transaction.objectStore(name)), done]);
  return result;
}

/** Unless it is asked not to, a browser may clear a site's storage by itself, as when the disk is short of room. */
let hasAskedToPersist = false;

/**
 * @template Result
 * @param {(tunes: IDBObjectStore) => Promise<Result>} work
 */
function storing(work) {
  if (!hasAskedToPersist) navigator.storage?.persist?.().catch(() => {});
  hasAskedToPersist = true;
  return inTransaction("readwrite", work);
}

const newName = () => crypto.getRandomValues(new BigUint64Array(1))[0].toString(36);

/** @returns {Promise<(Listed & { text: string })[]>} */
export const allInTheBrowser = () => inTransaction("readonly", (tunes) => resultOf(tunes.getAll()));

/**
 * @param {IDBObjectStore} tunes
 * @param {Address} tune
 */
const hasChanged = async (tunes, { id, version }) =>
  id !== null && (await resultOf(tunes.get(id)))?.version !== version;

/** @type {Store} */
const browser = {
  list: async () => ({ place: IN_THE_BROWSER, tunes: await allInTheBrowser(), problems: [] }),
  load: async (id) => {
    const tune = await inTransaction("readonly", (tunes) => resultOf(tunes.get(id)));
    if (!tune) throw new Error("That chart is not in this browser’s library.");
    return { text: tune.text, version: tune.version, own: true, warnings: [] };
  },
  texts: (ids) =>
    inTransaction("readonly", async (tunes) => {
      const found = await Promise.all(ids.map((id) => resultOf(tunes.get(id))));
      return { texts: Object.fromEntries(found.filter(Boolean).map(({ id, text }) => [id, text])) };
    }),
  save: (tune) =>
    storing(async (tunes) => {
      if (await hasChanged(tunes, tune)) return { conflict: true };
      const address = { id: tune.id ?? newName(), version: newName() };
      tunes.put({ ...tune, ...address, title: titleOf(tune) });
      return address;
    }),
  add: (added) =>
    storing(async (tunes) => {
      const known = new Map((await resultOf(tunes.getAll())).map((tune) => [tune.text, tune.id]));
      for (const tune of added) {
        if (known.has(tune.text)) continue;
        known.set(tune.text, newName());
        tunes.put({ ...tune, title: titleOf(tune), id: known.get(tune.text), version: newName() });
      }
      return { ids: added.map((tune) => known.get(tune.text)) };
    }),
  remove: (tune) =>
    inTransaction("readwrite", async (tunes) => {
      if (await hasChanged(tunes, tune)) return { conflict: true };
      if (tune.id) tunes.delete(tune.id);
      return {};
    }),
};

export const store = isStatic ? browser : folder;
