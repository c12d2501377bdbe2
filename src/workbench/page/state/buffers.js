// The editor's unsaved texts. They outlast a reload, and are merged with what another program has saved.

import { request } from "../core/server.js";
import { recall, remember } from "../core/storage.js";
import { notify } from "./notice.js";
import { project, reloadProject } from "./project.js";

/** @typedef {{base: string, text: string, isSaved?: boolean}} Buffer `base` is the text that the edit began from. */

const CONFLICT = /^(<{7} ours|>{7} theirs)$/m;

/** @type {(file: string) => string} */
const keyOf = (file) => `edit ${project.id} ${file}`;

/** @type {(file: string) => Buffer | null} */
export const bufferOf = (file) => recall(keyOf(file));

/** @type {(file: string) => boolean} */
export const isUnsaved = (file) => bufferOf(file) !== null && !bufferOf(file)?.isSaved;

/** @type {(text: string) => boolean} */
export const hasConflict = (text) => CONFLICT.test(text);

/** @type {(file: string) => void} */
export const discard = (file) => remember(keyOf(file), null);

/** @type {(file: string, onDisk: string, text: string) => void} */
export function edit(file, onDisk, text) {
  const base = bufferOf(file)?.base ?? onDisk;
  remember(keyOf(file), text === base && base === onDisk ? null : { base, text });
}

/** `converts` makes a file in Windows-1252 UTF-8.
 * @type {(file: string, buffer: Buffer, converts?: boolean) => Promise<void>} */
export async function saveFile(file, { base, text }, converts = false) {
  if (hasConflict(text)) return notify({ text: "First keep what you want between the markers, and delete them." });
  const { answer, problem } = await request("write", { file, base, text, converts });
  if (!answer) return notify({ text: `${file} was not saved. Your text is still here.`, problem });
  await reloadProject();
  const typed = bufferOf(file)?.text ?? text;
  if (typed === text) {
    // It stays up until the file has been read again.
    remember(keyOf(file), { base: answer.base, text: answer.text, isSaved: answer.is_written });
  } else if (answer.is_written) {
    remember(keyOf(file), { base: text, text: typed });
  }
  const merged = answer.text === text ? "" : ", with the changes that another program had made";
  notify({
    text: answer.is_written ? `Saved ${file}${merged}.` : `${file} was not saved: both edits touch the same lines.`,
  });
}
