// The page's state, and what the user does to it.

const FEWEST_STEPS_SHOWN = 8;

class Page {
  constructor(files) {
    const view = (this.view = { file: null, from: 0, to: 1, step: 0, query: "" });
    const actions = (this.actions = { pick: (step) => this.pick(step), zoom: (from, to) => this.zoom(from, to) });
    this.charts = [new UsageChart(byId("usage"), view, actions), new ArenaChart(byId("arena"), view, actions)];
    this.table = new OpTable(view, actions);

    const chooser = byId("files");
    for (const file of files) chooser.append(element("option", "", file.path));
    chooser.hidden = files.length < 2;
    chooser.onchange = () => this.open(files[chooser.selectedIndex]);
    byId("search").oninput = (event) => this.search(event.target.value);
    byId("show-peak").onclick = () => this.pick(view.file.peak?.step ?? 0);
    byId("zoom-in").onclick = () => this.center(Math.ceil((view.to - view.from) / 4));
    byId("zoom-reset").onclick = () => this.showAll();
    addEventListener("keydown", (event) => this.press(event));
    // This also tells when a hidden frame is shown.
    new ResizeObserver(() => this.resize()).observe(byId("usage"));
    matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => this.drawCharts());
    this.open(files[0]);
  }

  open(file) {
    document.title = `${file.path} – proglint memory`;
    byId("path").textContent = file.path;
    byId("inputs").textContent = (file.inputs ?? []).map((input) => `${input.name}: ${formatShape(input)}`).join(" · ");
    byId("program").hidden = !file.tensors;
    this.view.file = file.tensors ? file : null;
    showNotices(file, this.actions);
    if (!file.tensors) return;
    showFigures(file, this.actions);
    showAdvice(file);
    this.table.filter();
    this.showAll();
    this.pick(file.peak?.step ?? 0);
  }

  press(event) {
    const move = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    const isModified = event.altKey || event.ctrlKey || event.metaKey || event.shiftKey;
    const isTyping = event.target === byId("search") && event.target.value !== "";
    if (!move || isModified || isTyping || !this.view.file) return;
    event.preventDefault();
    this.pick(this.view.step + move);
  }

  resize() {
    if (!this.view.file) return;
    this.drawCharts();
    this.table.reveal(this.view.step);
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
    showStep(view.file, view.step, this.actions);
    showLayers(view.file, view.step);
    this.table.reveal(view.step);
    this.drawCharts();
  }

  showAll() {
    const { file } = this.view;
    this.zoom(Math.min(Math.max(0, file.sources - 1), file.peak?.step ?? 0), file.alive_bytes.length);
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
    for (const chart of this.charts) chart.draw();
  }
}

addEventListener("DOMContentLoaded", () => new Page(JSON.parse(byId("report").textContent).files.map(linked)));
