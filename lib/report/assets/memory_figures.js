// The figures at the top, and the parts of the resident one.

const FIGURE_NAMES = { resident: "resident memory", tensors: "parameters plus the peak" };

function budgetFigure(file) {
  const { bytes, outcome, judged_bytes: judged, for: figure, largest_batch: batch } = file.budget;
  // Resident memory is an estimate, and never an upper bound.
  const hedge = hedgeOf(file, figure === "tensors" ? file.tensors : []);
  const verdict = {
    met: "The model fits.",
    missed: `It is exceeded by ${hedge}${formatBytes(judged - bytes)}.`,
    unknown: "It cannot be judged.",
  }[outcome];
  const tone = outcome === "met" ? "good" : "warning";
  const notes = [element("span", tone, verdict), `It applies to the ${FIGURE_NAMES[figure]}.`];
  if (batch) notes.push(`The largest batch that fits is ${batch.toLocaleString("en")}.`);
  return { name: "Budget", bytes, notes };
}

function figuresOf(file) {
  const part = (bytes, what, otherwise) => (bytes > 0 ? `This includes ${formatBytes(bytes)} of ${what}.` : otherwise);
  const waste = file.planned_bytes / file.lower_bound_bytes - 1;
  const hedge = hedgeOf(file, file.tensors);
  const figures = [
    { name: "Needs", hedge, bytes: file.needed_bytes, notes: [`This is the ${FIGURE_NAMES.tensors}.`] },
    {
      name: "Parameters",
      bytes: file.parameter_bytes,
      notes: [part(file.optimizer_state_bytes, "optimizer state", "They are never freed.")],
    },
    { name: "Peak", hedge, bytes: file.peak_bytes, notes: ["Each tensor is freed after its last use."] },
    {
      name: "Planned arena",
      hedge,
      bytes: file.planned_bytes,
      notes: [waste > 0 ? `This is ${(waste * 100).toFixed(2)}% above the lower bound.` : "No smaller arena can hold the tensors."],
    },
    {
      name: "With no freeing",
      hedge,
      bytes: file.total_bytes,
      notes: [part(file.gradient_bytes, "gradients", `This is the sum of ${counted(file.tensors.length, "tensor")}.`)],
    },
  ];
  if (file.resident) {
    figures.unshift({ name: "Resident memory", bytes: file.resident_bytes, notes: ["Paddle's CPU predictor is expected to use this."] });
  }
  if (file.budget) figures.splice(1, 0, budgetFigure(file));
  return figures;
}

function growthOf(file, title, bytes, { parts, block, op }, { pick }) {
  const rows = Object.entries(parts).filter(([, size]) => size > 0);
  const step = stepOf(file, block, op);
  const moment =
    step < 0
      ? ["Most memory is in use while the model is being loaded."]
      : [link(`Most memory is in use at step ${step}, ${file.ops[step].type}.`, () => pick(step)), " ", originOf(file.ops[step]).join(" · ")];
  return element(
    "div",
    "",
    element("h3", "", `${title}: ${formatBytes(bytes)}`),
    element("p", "quiet", ...moment),
    ...rows.map(([key, size]) => shareRow("div", file.part_labels[key], size, file.resident_bytes)),
  );
}

function showFigures(file, actions) {
  byId("figures").replaceChildren(
    ...figuresOf(file).map(({ name, hedge = "", bytes, notes }) => {
      const value = element("dd", "", element("small", "", hedge), element("span", "", formatBytes(bytes)));
      return element("div", "", element("dt", "", name), value, ...notes.map((note) => element("dd", "", note)));
    }),
  );
  byId("chart-note").textContent = isPartial(file)
    ? "Tensors of unknown size are missing here, so the real peak may be higher, and at another step."
    : "";
  byId("left-out").textContent = file.resident
    ? ""
    : `Resident memory is not estimated, because ${file.why_no_resident}. The figures do not include kernel workspace, freed memory that malloc holds, or Paddle itself.`;
  byId("resident").hidden = !file.resident;
  if (!file.resident) return;
  byId("resident-parts").replaceChildren(
    growthOf(file, "With the default settings", file.resident_default_bytes, file.resident.default, actions),
    growthOf(file, "With IR passes and oneDNN off", file.resident_plain_bytes, file.resident.plain, actions),
  );
}
