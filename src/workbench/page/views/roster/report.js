// An answer's findings and charts, as `--report` gives them. The server has escaped every name in that HTML.

import { h, once } from "../../core/dom.js";

/** @typedef {import("../../core/dom.js").Child} Child */

/** Its styles and its script are left out, which the page's policy would refuse.
 * @type {(html: string) => Document} */
const parsed = (html) =>
  new DOMParser().parseFromString(html.slice(html.indexOf("<body>"), html.indexOf("<footer>")), "text/html");

/** @type {(html: string) => Child} */
export function findingsOf(html) {
  const after = once(html, (list) => list.replaceChildren(...parsed(html).querySelectorAll("#findings li")));
  return h("ul.verdicts", { after });
}

/** A shadow root keeps the report's styles and the page's apart. Where the page `hasGrid`, heat maps are left out.
 * @type {(html: string, hasGrid: boolean) => Child} */
export function report(html, hasGrid) {
  const draw = (/** @type {HTMLElement} */ host) => {
    if (!host.shadowRoot) {
      const styles = Object.assign(document.createElement("link"), { rel: "stylesheet", href: "report.css" });
      host.attachShadow({ mode: "open" }).append(styles, document.createElement("main"));
    }
    const main = /** @type {Element} */ (host.shadowRoot?.lastElementChild);
    main.replaceChildren(...parsed(html).querySelectorAll("main > section"));
    for (const element of /** @type {NodeListOf<HTMLElement>} */ (main.querySelectorAll("[data-figure]"))) {
      const figure = JSON.parse(element.dataset.figure ?? "");
      if (hasGrid && figure.kind === "heat") element.closest("section")?.remove();
      else drawFigure(element, figure);
    }
  };
  return h("div.report", { after: once(html, draw) });
}
