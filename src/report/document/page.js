// Draws each figure of a report from the JSON that it carries.

for (const element of document.querySelectorAll("[data-figure]")) {
  if (element instanceof HTMLElement) {
    drawOrExplain(element, () => drawFigure(element, JSON.parse(element.dataset.figure ?? "")));
  }
}
