// The page's state, and the parts that are plain text.

const TENSORS_LISTED = 50;
const CAUSES_LISTED = 5;
const FEWEST_STEPS_SHOWN = 8;

const nameOf = (tensor) => tensor.label ?? tensor.name;
const aliveAt = (file, step) => file.tensors.filter(({ first, last }) => first <= step && step <= last);

function showNotices(file) {
  const notices = file.diagnostics.map(({ message, help }) => `${message}\n${help}`);
  const causes = file.unknown_causes ?? [];
  if (causes.length > 0) {
    const lines = causes.slice(0, CAUSES_LISTED).map(({ tensors, reason, flag }) => {
      return `${counted(tensors.length, "tensor")}: ${reason}${flag ? `; bind it with ${flag}` : ""}`;
    });
    if (causes.length > lines.length) lines.push(`and ${causes.length - lines.length} more causes`);
    const count = counted(file.unknown.length, "tensor");
    notices.push([`The figures leave out ${count} of unknown size.`, ...lines].join("\n"));
  }
  byId("notices").replaceChildren(...notices.map((text) => element("li", "", text)));
}

function showFigures(file) {
  const part = (bytes, what, otherwise) => (bytes > 0 ? `${formatBytes(bytes)} ${what}` : otherwise);
  const waste = file.planned_bytes / file.lower_bound_bytes - 1;
  const figures = [
    [file.unknown.length > 0 ? "Needs at least" : "Needs", file.needed_bytes, "parameters and peak"],
    ["Parameters", file.parameter_bytes, part(file.optimizer_state_bytes, "optimizer state", "always held")],
    ["Peak", file.peak_bytes, "with eager deletion"],
    ["Planned arena", file.planned_bytes, waste > 0 ? `${(waste * 100).toFixed(2)}% above the bound` : "the least possible"],
    ["With no freeing", file.total_bytes, part(file.gradient_bytes, "of gradients", counted(file.tensors.length, "tensor"))],
  ];
  if (file.budget) {
    const { bytes, fits, largest_batch: batch } = file.budget;
    const advice = batch ? `; largest batch ${batch}` : "";
    figures.push(["Budget", bytes, `${fits ? "fits" : "not met"}${advice}`]);
  }
  byId("figures").replaceChildren(
    ...figures.map(([name, bytes, note]) =>
      element("div", "", element("dt", "", name), element("dd", "", formatBytes(bytes)), element("dd", "", note)),
    ),
  );
}

function showStep(file, step) {
  const alive = aliveAt(file, step).sort((a, b) => b.bytes - a.bytes);
  const place = file.steps[step];
  const title = step === file.peak?.step ? `Peak at step ${step}` : `Step ${step}`;
  byId("step-title").textContent = place ? `${title}: ${file.ops[step].type}` : "No ops";
  byId("step-note").textContent = place
    ? `Block ${place.block}, op ${place.op}. ${formatBytes(file.alive_bytes[step])} in ${counted(alive.length, "tensor")}.`
    : "";
  const items = alive.slice(0, TENSORS_LISTED).map((tensor) => {
    const item = element("li", "", element("span", "", nameOf(tensor)), element("b", "", formatBytes(tensor.bytes)));
    item.append(element("span", "quiet", formatShape(tensor)));
    item.append(element("span", "quiet", `steps ${tensor.first}–${tensor.last}`));
    item.title = nameOf(tensor);
    return item;
  });
  if (alive.length > items.length) items.push(element("li", "quiet", `and ${alive.length - items.length} smaller`));
  byId("alive").replaceChildren(...items);
}

class Page {
  constructor(files) {
    const view = (this.view = { file: null, from: 0, to: 1, step: 0, query: "" });
    const actions = { pick: (step) => this.pick(step), zoom: (from, to) => this.zoom(from, to) };
    this.charts = [new UsageChart(byId("usage"), view, actions), new ArenaChart(byId("arena"), view, actions)];
    this.table = new OpTable(view, actions);

    const chooser = byId("files");
    for (const file of files) chooser.append(element("option", "", file.path));
    chooser.hidden = files.length < 2;
    chooser.onchange = () => this.open(files[chooser.selectedIndex]);
    byId("search").oninput = (event) => this.search(event.target.value);
    byId("show-peak").onclick = () => this.pick(view.file.peak?.step ?? 0);
    byId("zoom-in").onclick = () => this.center(Math.ceil((view.to - view.from) / 4));
    byId("zoom-reset").onclick = () => this.zoom(0, Infinity);
    addEventListener("resize", () => this.drawCharts());
    matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => this.drawCharts());
    this.open(files[0]);
  }

  open(file) {
    document.title = `${file.path} – proglint memory`;
    byId("path").textContent = file.path;
    byId("inputs").textContent = (file.inputs ?? []).map((input) => `${input.name}: ${formatShape(input)}`).join(" · ");
    showNotices(file);
    byId("program").hidden = !file.tensors;
    this.view.file = file.tensors ? file : null;
    if (!file.tensors) return;
    showFigures(file);
    this.table.filter();
    this.zoom(0, Infinity);
    this.pick(file.peak?.step ?? 0);
  }

  search(text) {
    this.view.query = text.trim().toLowerCase();
    this.table.filter();
    this.drawCharts();
  }

  pick(step) {
    const { view } = this;
    view.step = Math.max(0, Math.min(view.file.steps.length - 1, step));
    if (view.step < view.from || view.step >= view.to) this.center(view.to - view.from);
    showStep(view.file, view.step);
    this.table.reveal(view.step);
    this.drawCharts();
  }

  center(width) {
    const from = this.view.step - Math.floor(width / 2);
    this.zoom(from, from + width);
  }

  zoom(from, to) {
    const steps = this.view.file.alive_bytes.length;
    const width = Math.min(steps, Math.max(FEWEST_STEPS_SHOWN, to - from));
    this.view.from = Math.max(0, Math.min(steps - width, from));
    this.view.to = this.view.from + width;
    this.drawCharts();
  }

  drawCharts() {
    if (this.view.file) for (const chart of this.charts) chart.draw();
  }
}

addEventListener("DOMContentLoaded", () => new Page(JSON.parse(byId("report").textContent).files));
