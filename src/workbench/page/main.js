// Starts the page.

import { startDrawing } from "./core/frame.js";
import { connect } from "./state/project.js";
import { shell } from "./views/shell.js";
import { onShortcut } from "./views/shortcuts.js";

startDrawing(/** @type {HTMLElement} */ (document.getElementById("page")), shell);
addEventListener("keydown", onShortcut);
connect();
