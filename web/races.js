// The charts in which a GPU may overtake the CPU.

/** @param {Row[]} rows @returns {Mark[]} */
function peakMarks(rows) {
  return distinct(rows.map((row) => row.peak ?? 0))
    .filter(Boolean)
    .map((value) => ({ axis: "y", value, text: `peak ${formatNumber(value)} GB/s` }));
}

/** @param {Row[]} rows @returns {Mark[]} The sizes at which the arrays fill each cache. */
function cacheMarks(rows) {
  const bytes = rows[0].held_bytes_an_element;
  if (!bytes) return [];
  const caches = rows.some((row) => !row.gpu) ? report.systems[rows[0].system].cpu?.caches : [];
  const onGpu = rows.find((row) => row.gpu);
  const gpus = report.systems[onGpu?.system ?? ""]?.gpus;
  const gpu = Array.isArray(gpus) ? gpus.find((each) => each?.name === onGpu?.hardware) : null;
  /** @type {Mark[]} */
  const marks = (Array.isArray(caches) ? caches : []).map((cache) => ({
    axis: "x",
    value: cache?.bytes / bytes,
    text: `L${cache?.level}`,
  }));
  return gpu?.l2_bytes ? [...marks, { axis: "x", value: gpu.l2_bytes / bytes, text: "GPU L2" }] : marks;
}

/**
 * Of the results in view, by the rule of `vbench analyze`.
 * @param {Row[]} rows @param {(row: Row) => number} x @param {(row: Row) => number} time
 * @returns {{note: string, marks: Mark[]}}
 */
function crossingOf(rows, x, time) {
  const quickest = (/** @type {Row[]} */ some, /** @type {boolean} */ gpu) =>
    some.reduce((least, row) => (row.gpu === gpu ? Math.min(least, time(row)) : least), Infinity);
  const points = [...groupBy(rows, x)]
    .map(([at, some]) => ({ at, saving: quickest(some, false) - quickest(some, true) }))
    .filter(({ saving }) => Number.isFinite(saving))
    .sort((a, b) => a.at - b.at);
  if (points.length < 2) return { note: "", marks: [] };
  let first = points.length;
  while (first > 0 && points[first - 1].saving > 0) first--;
  if (first === 0) return { note: " A GPU is ahead throughout.", marks: [] };
  if (first === points.length) {
    const isEverAhead = points.some(({ saving }) => saving > 0);
    return {
      note: isEverAhead ? " A GPU is ahead in places, but not at the end." : " No GPU gets ahead of the best CPU here.",
      marks: [],
    };
  }
  const [before, after] = points.slice(first - 1);
  const value = before.at + ((after.at - before.at) * before.saving) / (before.saving - after.saving);
  const rounded = formatCount(Number(value.toPrecision(2)));
  return {
    note: ` A GPU is ahead from about ${rounded}.`,
    marks: [{ axis: "x", value, text: `GPU ahead from ${rounded}` }],
  };
}

/** @param {Row[]} rows @returns {?Figure} */
function bandwidthFigure(rows) {
  const resident = rows.filter(isResident);
  const size = (/** @type {Row} */ row) => row.n;
  const series = seriesOf(
    resident,
    (row) => row.backend,
    size,
    (row) => row.gbs ?? 0,
  );
  if (!hasLine(series)) return null;
  const { note, marks } = crossingOf(
    resident.filter((row) => row.compute),
    size,
    (row) => row.compute ?? 0,
  );
  return {
    id: "bandwidth",
    title: "Bandwidth against size",
    note: `Compute alone; each backend's best case. L1 to L3 mark where the arrays fill one cache.${note}`,
    kind: "lines",
    x: sizeAxis,
    y: bandwidthAxis,
    series,
    marks: [...marks, ...cacheMarks(resident), ...peakMarks(resident)],
  };
}

/** @param {Series[]} series @param {Row[]} rows @returns {string} Which would otherwise pass for an effect of x. */
function changesOfTransfer(series, rows) {
  const transferOf = new Map(rows.map((row) => [row.id, row.axes.transfer]));
  const changes = series.flatMap(({ name, points }) => {
    const transfers = distinct(points.map((point) => transferOf.get(point.label)));
    return transfers.length > 1 ? [`${name} (${transfers.join(", ")})`] : [];
  });
  return changes.length ? ` The transfer changes along the line of ${changes.join(", ")}.` : "";
}

/**
 * @param {Row[]} rows @param {(row: Row) => number} x
 * @param {{id: string, title: string, x: Axis}} heading @returns {?Figure}
 */
function wholeJobFigure(rows, x, heading) {
  const timed = rows.filter((row) => row.total);
  const total = (/** @type {Row} */ row) => row.total ?? 0;
  const series = seriesOf(timed, (row) => row.backend, x, total, -1);
  if (!hasLine(series)) return null;
  const { note, marks } = crossingOf(timed, x, total);
  const changes = changesOfTransfer(series, timed);
  return {
    ...heading,
    note: `Transfers, launches and synchronisation included; each backend's best case.${changes}${note}`,
    kind: "lines",
    y: timeAxis,
    series,
    marks,
  };
}

/**
 * Along an axis that is part of the problem, at the largest size that sweeps it.
 * @param {Row[]} rows Of every problem. @param {string} problem Its own sweep is preferred.
 * @param {"steps"|"intensity"} axis @param {string} title @returns {?Figure}
 */
function sweepFigure(rows, problem, axis, title) {
  const x = (/** @type {Row} */ row) => Number(row.axes[axis] ?? 1);
  const jobOf = (/** @type {Row} */ row) => row[`without_${axis}`];
  const chosenJobs = new Set(rows.filter((row) => row.problem === problem).map(jobOf));
  const sweeps = [...groupBy(rows, (row) => `${jobOf(row)} at n = ${formatCount(row.n)}`)].filter(
    ([, some]) => distinct(some.map(x)).length > 1,
  );
  if (!sweeps.length) return null;
  const ownSweeps = sweeps.filter(([, [row]]) => chosenJobs.has(jobOf(row)));
  const [name, swept] = highest(ownSweeps.length ? ownSweeps : sweeps, ([, [row]]) => row.n);
  return wholeJobFigure(swept, x, {
    id: axis,
    title: `Whole job against ${axis}: ${name}`,
    x: { title, log: true, format: formatCount },
  });
}
