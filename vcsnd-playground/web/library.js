// The user's files, kept in the browser's storage. Nothing that is opened ever takes the place of one.

/** @typedef {import("./compiler.js").Source & {id: string}} SavedFile */

const PREFIX = "vcsnd.file.";
const LAST_OPENED = "vcsnd.last";

/**
 * A browser may refuse storage altogether. The page then works without it, and `save` says so.
 * @param {string} key
 */
function read(key) {
  try {
    return JSON.parse(localStorage.getItem(key) ?? "null");
  } catch {
    return null;
  }
}

/** @returns {SavedFile[]} */
export function savedFiles() {
  try {
    const files = Object.keys(localStorage).filter((key) => key.startsWith(PREFIX)).flatMap((key) => read(key) ?? []);
    return files.sort((one, other) => one.name.localeCompare(other.name) || one.id.localeCompare(other.id));
  } catch {
    return [];
  }
}

/** @returns {SavedFile | undefined} */
export const lastOpened = () => read(PREFIX + read(LAST_OPENED)) ?? savedFiles()[0];

const newId = () => `${Date.now()}.${Math.random()}`;

/**
 * The saved file that equals `source`, or else a new one that is not saved yet.
 * @param {import("./compiler.js").Source} source
 * @returns {SavedFile}
 */
export const fileFor = ({ name, text }) => savedFiles().find((file) => file.name === name && file.text === text) ?? { id: newId(), name, text };

/**
 * Saves the next version of `file`. If another tab has changed the file meanwhile, both versions are kept.
 * Throws if the storage is full or forbidden.
 * @param {SavedFile} file As this tab last saved or read it.
 * @param {import("./compiler.js").Source} next
 * @returns {SavedFile}
 */
export function save(file, { name, text }) {
  const stored = read(PREFIX + file.id);
  const id = stored && stored.text !== file.text ? newId() : file.id;
  localStorage.setItem(LAST_OPENED, JSON.stringify(id));
  localStorage.setItem(PREFIX + id, JSON.stringify({ id, name, text }));
  return { id, name, text };
}

/** @param {SavedFile} file */
export const remove = (file) => read(PREFIX + file.id) && localStorage.removeItem(PREFIX + file.id);
