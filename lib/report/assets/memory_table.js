// The table of ops. Only the rows in view are in the document; search results come in portions.

const ROW_PIXELS = 26;
const SPARE_ROWS = 10;
const RESULTS_LISTED = 100;
const NAMES_IN_CELL = 20;

/** The text, with the first place marked at which it holds the query. */
function marked(text, query) {
  const lower = text.toLowerCase();
  const at = query && lower.length === text.length ? lower.indexOf(query) : -1;
  if (at < 0) return [text];
  return [text.slice(0, at), element("mark", "", text.slice(at, at + query.length)), text.slice(at + query.length)];
}

/** A long list is shortened, but never by a name that was searched for. */
function nameList(names, query) {
  const shown = names.filter((name, index) => index < NAMES_IN_CELL || (query && holds(name, query)));
  const rest = shown.length < names.length ? ` and ${names.length - shown.length} more` : "";
  return shown.join(", ") + rest;
}

/** A path's end says more than its start, which is what a narrow cell would show. */
const lastNames = (path) => path.replace(/(^|near )\/.*(\/[^/]+\/[^/]+\/?)$/, "$1…$2");

class OpTable {
  constructor(view, { pick }) {
    this.view = view;
    this.rows = byId("rows");
    this.scroller = byId("scroller");
    this.scroller.onscroll = () => this.draw();
    this.rows.onclick = (event) => {
      const step = event.target.closest("tr")?.dataset.step;
      if (step) pick(Number(step));
    };
  }

  filter() {
    const { file, query } = this.view;
    const all = counted(file.ops.length, "op");
    byId("matches").textContent = all;
    this.rows.className = query ? "found" : "";
    this.scroller.scrollTop = 0;
    if (!query) return this.draw();
    const steps = [...file.ops.keys()].filter((step) => {
      const op = file.ops[step];
      return [op.type, ...originOf(op), ...op.writes, ...op.frees].some((text) => holds(text, query));
    });
    byId("matches").textContent = `${steps.length.toLocaleString("en")} of ${all}`;
    this.rows.replaceChildren();
    listInPortions(this.rows, steps, RESULTS_LISTED, (step) => this.row(step));
  }

  reveal(step) {
    const { scrollTop, clientHeight } = this.scroller;
    if (this.view.query) {
      for (const row of this.rows.children) row.classList.toggle("picked", row.dataset.step === String(step));
      return;
    }
    // The rows must have their full height before they can be scrolled.
    this.draw();
    const top = step * ROW_PIXELS;
    if (top >= scrollTop && top <= scrollTop + clientHeight - 2 * ROW_PIXELS) return;
    this.scroller.scrollTop = top - 3 * ROW_PIXELS;
    this.draw();
  }

  draw() {
    const { file, query } = this.view;
    if (!file || query) return;
    const { scrollTop, clientHeight } = this.scroller;
    const first = Math.max(0, Math.floor(scrollTop / ROW_PIXELS) - SPARE_ROWS);
    const end = Math.min(file.ops.length, first + Math.ceil(clientHeight / ROW_PIXELS) + 2 * SPARE_ROWS);
    const spacer = (rows) => {
      const row = element("tr");
      row.style.height = `${Math.max(0, rows) * ROW_PIXELS}px`;
      return row;
    };
    const shown = Array.from({ length: end - first }, (_, index) => this.row(first + index));
    this.rows.replaceChildren(spacer(first), ...shown, spacer(file.ops.length - end));
  }

  row(step) {
    const { file, query } = this.view;
    const op = file.ops[step];
    const cell = (text, whole = text) => Object.assign(element("td", "", ...marked(text, query)), { title: whole });
    const number = (value) => element("td", "", String(value));
    const origin = originOf(op).join("\n");
    const brief = [lastNames(layerOf(op) ?? ""), op.source?.replace(/^.*[/\\]/, "")].filter(Boolean).join(" · ");
    const row = element(
      "tr",
      step === this.view.step ? "picked" : "",
      ...[step, file.steps[step].block, file.steps[step].op].map(number),
      cell(op.type),
      cell(query ? origin : brief, origin),
      number(formatAlive(file, step).replace("at least", "≥").replace("at most", "≤")),
      cell(nameList(op.writes, query)),
      cell(nameList(op.frees, query)),
    );
    row.dataset.step = step;
    return row;
  }
}
