"use strict";
// Okabe and Ito's colours, which colour-blind readers can tell apart. Dashes say the same again.
const COLOURS = {
  light: ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#1b1f24"],
  dark: ["#56b4e9", "#e69f00", "#2ec79b", "#cc79a7", "#f0e442", "#f07a3a", "#e6edf3"],
};
const DASHES = ["solid", "dash", "dot", "dashdot", "longdash", "longdashdot"];
const FORMATS = { plain: ".4~r", rate: ".1%", points: "+.2%", change: "+.3~r" };
const TICKS = { plain: "", rate: ".0%", points: "+~%", change: "" };
const MOST_LABELLED_CELLS = 150;
const LONGEST_NAME = { row: 56, column: 20 };
const darkness = matchMedia("(prefers-color-scheme: dark)");

// Plotly reads tags in any text, and fields in a template.
const plain = (text) => text.replace(/[&<>%$]/g, (c) => `&#${c.charCodeAt(0)};`);
// Plotly merges equal categories, and loses one that every object has, such as `constructor`.
// A long name would leave no room for the chart, so its middle is left to the table of data.
const categories = (names, longest) => {
  const taken = new Set();
  return names.map((name) => {
    const letters = [...name];
    if (letters.length > longest) letters.splice(longest / 2, letters.length - longest, "…");
    let label = plain(letters.join(""));
    while (taken.has(label) || label in {}) label += "\u200b";
    taken.add(label);
    return label;
  });
};
const style = (name) => getComputedStyle(document.documentElement).getPropertyValue(name).trim();
const colour = (index) => COLOURS[darkness.matches ? "dark" : "light"][index % COLOURS.light.length];
const hover = (value, scale) => {
  const format = FORMATS[scale];
  return `%{${value}:${format}} (%{customdata[0]:${format}} to %{customdata[1]:${format}})`;
};
const titled = (text) => ({ text: plain(text), standoff: 8 });

const FIGURES = {
  curves({ x, scale, band, marks, series }) {
    const traces = series.flatMap(({ name, points }, index) => {
      const xs = points.map(([at]) => at);
      const end = (side) => points.map(([, y]) => y.interval[side]);
      const shared = { type: "scatter", legendgroup: String(index) };
      return [
        { ...shared, x: [...xs, ...[...xs].reverse()], y: [...end(0), ...end(1).reverse()], mode: "none",
          fill: "toself", fillcolor: `${colour(index)}38`, hoverinfo: "skip", showlegend: false },
        { ...shared, name: plain(name), x: xs, y: points.map(([, y]) => y.value),
          customdata: points.map(([, y]) => y.interval), mode: points.length > 25 ? "lines" : "lines+markers",
          line: { color: colour(index), dash: DASHES[index % DASHES.length], width: 2 },
          hovertemplate: hover("y", scale), showlegend: series.length > 1 },
      ];
    });
    const rule = (y) => ({ type: "line", xref: "paper", x0: 0, x1: 1, y0: y, y1: y, line: { color: style("--faint"), width: 1 } });
    const yaxis = { tickformat: TICKS[scale], range: scale === "rate" ? [-0.02, 1.02] : undefined };
    return [traces, { xaxis: { title: titled(band ? `${x} (bands: ${band})` : x) }, yaxis, shapes: marks.map(rule), hovermode: "x unified" }];
  },

  heat({ x, y, columns, rows, cells }) {
    const each = (read) => cells.map((row) => row.map((cell) => cell && read(cell)));
    const trace = {
      type: "heatmap", x: categories(columns, LONGEST_NAME.column), y: categories(rows, LONGEST_NAME.row),
      z: each((cell) => cell.value),
      customdata: each((cell) => cell.interval), zmin: 0, zmax: 1, xgap: 1, ygap: 1, hoverongaps: false,
      colorscale: [[0, "#e07b14"], [0.5, "#f0f0f0"], [1, "#3f8fd0"]], textfont: { color: "#000000" },
      colorbar: { tickformat: ".0%", thickness: 12, outlinewidth: 0 },
      text: cells.map((row) => row.map((cell) => (cell ? `${Math.round(cell.value * 100)}%` : ""))),
      texttemplate: rows.length * columns.length <= MOST_LABELLED_CELLS ? "%{text}" : undefined,
      hovertemplate: `%{y}, %{x}: ${hover("z", "rate")}<extra></extra>`,
    };
    const axis = (title) => ({ type: "category", showgrid: false, title: titled(title) });
    const longest = columns.reduce((most, name) => Math.max(most, Math.min(name.length, LONGEST_NAME.column)), 10);
    const height = Math.min(720, 110 + 36 * rows.length) + 8 * (longest - 10);
    return [[trace], { xaxis: { ...axis(x), nticks: 26 }, yaxis: { ...axis(y), autorange: "reversed" }, height }];
  },

  bars({ scale, bars }) {
    const each = (read) => bars.map(([, bar]) => read(bar));
    const trace = {
      type: "bar", orientation: "h", y: categories(bars.map(([name]) => name), LONGEST_NAME.row),
      x: each((bar) => bar.value),
      customdata: each((bar) => bar.interval), marker: { color: each((bar) => colour(bar.value < 0 ? 1 : 0)) },
      error_x: { array: each((bar) => bar.interval[1] - bar.value), arrayminus: each((bar) => bar.value - bar.interval[0]),
        color: style("--ink"), thickness: 1.5 },
      hovertemplate: `%{y}: ${hover("x", scale)}<extra></extra>`,
    };
    const yaxis = { type: "category", autorange: "reversed", showgrid: false, ticksuffix: " " };
    return [[trace], { xaxis: { tickformat: TICKS[scale] }, yaxis, height: 70 + 28 * bars.length }];
  },

  histograms({ x, series }) {
    // Bars of other widths compare only as shares of one unit.
    const unit = Math.min(...series.map(([, { width }]) => width));
    const traces = series.map(([name, { low, width, weights }], index) => {
      const total = weights.reduce((sum, weight) => sum + weight, 0);
      const offset = series.every(([, other]) => other.width === 1) ? -0.5 : 0;
      const starts = weights.map((_, place) => +(low + place * width).toPrecision(12));
      return {
        type: "bar", name: plain(name), x: starts, width, offset, y: weights.map((weight) => (weight / total) * (unit / width)),
        customdata: weights.map((weight) => weight / total), showlegend: series.length > 1,
        marker: { color: `${colour(index)}55`, line: { color: colour(index), width: 1.5 },
          pattern: { shape: ["", "/", ".", "x"][index % 4], fgcolor: colour(index), fillmode: "overlay", solidity: 0.15 } },
        hovertemplate: `${width === 1 ? "" : "from "}%{x}: %{customdata:.1%}<extra>%{fullData.name}</extra>`,
      };
    });
    return [traces, { barmode: "overlay", xaxis: { title: titled(x), zeroline: false }, yaxis: { tickformat: "~%", title: titled(`share per ${unit}`) }, height: 300 }];
  },
};

function drawFigure(element) {
  const figure = JSON.parse(element.dataset.figure);
  const [traces, own] = FIGURES[figure.kind](figure);
  const axis = { automargin: true, gridcolor: style("--rule"), zerolinecolor: style("--faint") };
  const layout = {
    height: 380, margin: { l: 50, r: 10, t: 10, b: 40 }, paper_bgcolor: style("--paper"), plot_bgcolor: style("--paper"),
    font: { color: style("--ink"), family: "system-ui, sans-serif" }, legend: { orientation: "h", y: 1.02, yanchor: "bottom" },
    hoverlabel: { bgcolor: style("--card"), font: { color: style("--ink") }, namelength: -1 },
    ...own, xaxis: { ...axis, ...own.xaxis }, yaxis: { ...axis, ...own.yaxis },
  };
  element.style.height = `${layout.height}px`;
  Plotly.react(element, traces, layout, { responsive: true, displayModeBar: false });
}

// One chart that fails must not take the others with it.
function draw() {
  for (const element of document.querySelectorAll(".figure")) {
    try {
      drawFigure(element);
    } catch (error) {
      element.textContent = `This chart could not be drawn (${error.message}). Its figures are under "All the data".`;
    }
  }
}

darkness.addEventListener("change", draw);
draw();
