// The project's games and files, kept up to date as they are saved from anywhere.

import { askAgain } from "../core/asking.js";
import { connection, post, request } from "../core/server.js";

/** @type {Project} */
export let project = { id: "", name: "", stamp: "", first_scenario: null, games: [], files: [] };

/** @type {AbortController | undefined} */
let watching;

export async function reloadProject() {
  project = (await request("project", {})).answer ?? project;
  askAgain();
}

/** A tab that is hidden does not watch: a browser has only six connections to share among them all. */
async function followProject() {
  watching?.abort();
  const { signal } = (watching = new AbortController());
  while (!signal.aborted && !document.hidden && !connection.isGone) {
    const stamp = await post({ watch: project.stamp }, signal);
    if (typeof stamp !== "string") return;
    if (stamp !== project.stamp) await reloadProject();
  }
}

export async function connect() {
  connection.isGone = false;
  await reloadProject();
  await followProject();
}

document.addEventListener("visibilitychange", followProject);
