// Draws a figure with Chart.js. figures.js decides what the figures hold.

/**
 * @typedef {{x: number, y: number, label: string}} Point
 * @typedef {object} Series
 * @property {string} name
 * @property {string} backend Gives the colour.
 * @property {Point[]} points In a bar chart, one for each bar, with its length in `x`.
 * @property {number} [shade] Tells apart series of one backend.
 * @property {"dots"|"line"} [look] In place of both.
 * @typedef {object} Axis
 * @property {string} title
 * @property {string} [unit] Of its values, where the title is not that already.
 * @property {boolean} log
 * @property {boolean} [tight] It need not start at zero.
 * @property {(value: number) => string} format
 * @typedef {{axis: "x"|"y", value: number, text: string}} Mark
 * @typedef {object} Figure
 * @property {string} id
 * @property {string} title
 * @property {string} note
 * @property {"lines"|"dots"|"bars"} kind
 * @property {Axis} x
 * @property {Axis} y
 * @property {Series[]} series
 * @property {Mark[]} [marks]
 * @property {Row[]} [bars] The result behind each bar.
 */

/** @type {any} Absent in a build without the library. */
const ChartJs = /** @type {any} */ (window).Chart;
const opacities = ["80", "ff", "b8", "50", "30"];
const mostSeries = 28;

/** @typedef {{card: string, ink: string, faint: string, rule: string}} Theme */
/** @type {Theme} */
const lightTheme = { card: "#ffffff", ink: "#1b1f24", faint: "#59636e", rule: "#d9dee4" };

/** @returns {Theme} */
function pageTheme() {
  const colour = (/** @type {string} */ name) =>
    getComputedStyle(document.documentElement).getPropertyValue(name).trim();
  return { card: colour("--card"), ink: colour("--ink"), faint: colour("--faint"), rule: colour("--rule") };
}

/** @param {string} text @param {number} width @returns {string[]} Broken after spaces and slashes. */
function linesOf(text, width) {
  const lines = [""];
  for (const piece of text.split(/(?<=[ /])/)) {
    if (lines[lines.length - 1] && (lines[lines.length - 1] + piece).length > width) lines.push("");
    lines[lines.length - 1] += piece;
  }
  return lines;
}

// A phone's chart holds about so many characters.
const tooltipWidth = 36;

/** @param {Axis} axis @param {number} value @returns {string} */
function readingOf(axis, value) {
  return `${axis.title}: ${axis.format(value)}`;
}

/** @param {Mark[]} marks @param {Theme} theme @returns {object} Paints the background too, or a saved PNG would be clear. */
function markPlugin(marks, theme) {
  return {
    id: "marks",
    beforeDraw(/** @type {any} */ { ctx, width, height }) {
      ctx.save();
      ctx.fillStyle = theme.card;
      ctx.fillRect(0, 0, width, height);
      ctx.restore();
    },
    afterDatasetsDraw(/** @type {any} */ { ctx, chartArea: area, scales }) {
      ctx.save();
      ctx.strokeStyle = ctx.fillStyle = theme.faint;
      ctx.font = "11px system-ui, sans-serif";
      ctx.setLineDash([4, 4]);
      marks.forEach(({ axis, value, text }, index) => {
        const at = scales[axis].getPixelForValue(value);
        const [x1, y1, x2, y2] = axis === "x" ? [at, area.top, at, area.bottom] : [area.left, at, area.right, at];
        if (x1 < area.left || x2 > area.right || y1 < area.top || y2 > area.bottom) return;
        ctx.beginPath();
        ctx.moveTo(x1, y1);
        ctx.lineTo(x2, y2);
        ctx.stroke();
        ctx.textAlign = axis === "x" && at > area.right - ctx.measureText(` ${text} `).width ? "right" : "left";
        ctx.fillText(` ${text} `, x1, axis === "x" ? area.bottom - 6 - 13 * (index % 3) : at - 4);
      });
      ctx.restore();
    },
  };
}

/** @param {Axis} axis @param {number[]} values @param {Theme} theme @returns {object} */
function scaleOf(axis, values, theme) {
  const [low, high] = values.reduce(([a, b], value) => [Math.min(a, value), Math.max(b, value)], [Infinity, 0]);
  const base = {
    title: { display: true, text: axis.title, color: theme.faint },
    ticks: { callback: axis.format, maxRotation: 0, autoSkipPadding: 12, color: theme.faint },
    grid: { color: theme.rule, borderColor: theme.rule },
  };
  if (axis.tight) return { ...base, type: "linear", suggestedMin: low * 0.95, suggestedMax: high * 1.05 };
  if (!axis.log) return { ...base, type: "linear", beginAtZero: true, suggestedMax: high * 1.05 };
  const step = high / low > 100 ? 10 : 2;
  const [min, max] = [low / 1.3, high * 1.5];
  /** @type {{value: number}[]} */
  const ticks = [];
  for (let power = Math.ceil(Math.log(min) / Math.log(step)); step ** power <= max; power++)
    ticks.push({ value: step ** power });
  return {
    ...base,
    type: "logarithmic",
    min,
    max,
    afterBuildTicks: (/** @type {any} */ scale) => {
      scale.ticks = ticks;
    },
  };
}

/** @param {Figure} figure @param {Theme} theme @returns {any} */
function scatterConfig(figure, theme) {
  const shown = figure.series.slice(0, mostSeries);
  const points = shown.flatMap((series) => series.points);
  const levels = (figure.marks ?? []).filter((mark) => mark.axis === "y").map((mark) => mark.value);
  const datasets = shown.map(({ name, backend, points: data, shade = 0, look }) => ({
    label: name,
    data,
    showLine: figure.kind === "lines" && look !== "dots",
    borderWidth: 2,
    pointRadius: look === "line" ? 0 : data.length > 500 ? 1.5 : 4,
    ...lookOf(backend, shade),
    ...(look === "line" ? { pointStyle: "line" } : {}),
  }));
  const callbacks = {
    title: (/** @type {{raw: Point}[]} */ [{ raw }]) => linesOf(raw.label, tooltipWidth),
    label: (/** @type {{raw: Point}} */ { raw }) => [readingOf(figure.x, raw.x), readingOf(figure.y, raw.y)],
  };
  const scales = {
    x: scaleOf(
      figure.x,
      points.map((p) => p.x),
      theme,
    ),
    y: scaleOf(figure.y, [...points.map((p) => p.y), ...levels], theme),
  };
  const tooltip = { callbacks, filter: (/** @type {unknown} */ _, /** @type {number} */ index) => index === 0 };
  return {
    type: "scatter",
    data: { datasets },
    options: { scales, plugins: { tooltip, legend: { labels: { usePointStyle: true, color: theme.faint } } } },
  };
}

/** @param {Figure} figure @param {Theme} theme @returns {any} */
function barConfig(figure, theme) {
  const bars = figure.bars ?? [];
  const datasets = figure.series.map(({ name, points, shade = 0 }) => ({
    label: name,
    data: points.map((point) => point.x),
    maxBarThickness: 30,
    backgroundColor: bars.map((row) => colourOf(row.backend) + opacities[shade]),
    borderColor: theme.card,
    borderWidth: { right: 1 },
  }));
  const callbacks = {
    title: (/** @type {any[]} */ [item]) => linesOf(bars[item.dataIndex].id, tooltipWidth),
    label: (/** @type {any} */ item) => `${item.dataset.label}: ${figure.x.format(item.raw)}`,
  };
  const generateLabels = () =>
    figure.series.map(({ name, shade = 0 }) => ({
      text: name,
      fillStyle: `#808080${opacities[shade]}`,
      lineWidth: 0,
      fontColor: theme.faint,
    }));
  return {
    type: "bar",
    data: { labels: figure.series[0].points.map((point) => linesOf(point.label, 22)), datasets },
    options: {
      indexAxis: "y",
      scales: {
        x: { ...scaleOf(figure.x, [0], theme), stacked: true },
        y: { stacked: true, grid: { display: false }, ticks: { autoSkip: false, color: theme.faint } },
      },
      plugins: { tooltip: { callbacks }, legend: { onClick: null, labels: { generateLabels, boxWidth: 14 } } },
    },
  };
}

/** @param {Figure} figure @param {Theme} theme @returns {any} */
function chartConfig(figure, theme) {
  const config = figure.kind === "bars" ? barConfig(figure, theme) : scatterConfig(figure, theme);
  Object.assign(config.options, { animation: false, maintainAspectRatio: false });
  config.options.plugins.legend.position = "bottom";
  return { ...config, plugins: [markPlugin(figure.marks ?? [], theme)] };
}

/** @param {Figure} figure @param {number} width @returns {number} With room for every bar, and all the legend. */
function heightOf(figure, width) {
  if (figure.bars) return 110 + 32 * figure.bars.length;
  const legend = figure.series.slice(0, mostSeries).reduce((sum, { name }) => sum + 7 * name.length + 40, 0);
  return 330 + 26 * Math.ceil((1.3 * legend) / width);
}

/** @param {Figure} figure @param {HTMLElement} parent @returns {{destroy: () => void}} */
function drawFigure(figure, parent) {
  const canvas = element("canvas", { role: "img", ariaLabel: `${figure.title}. ${figure.note}` });
  const plot = element("div", { className: "plot" }, canvas);
  plot.style.height = `${heightOf(figure, Math.min(600, parent.clientWidth))}px`;
  const undrawn = figure.series.length - mostSeries;
  const rest = undrawn > 0 ? ` The filters and the CSV file reach ${undrawn} more series.` : "";
  const caption = element(
    "div",
    { className: "caption" },
    element("h3", {}, figure.title),
    button("PNG", () => savePng(figure), "png"),
    button("CSV", () => saveCsv(figure), "csv"),
  );
  parent.append(
    element("figure", { id: figure.id }, caption, element("p", { className: "faint" }, figure.note + rest), plot),
  );
  return new ChartJs(canvas, chartConfig(figure, pageTheme()));
}
