// The table of ops. Only the rows in view are in the document.

const ROW_PIXELS = 26;
const SPARE_ROWS = 10;
const CELL_CHARACTERS = 2000;

class OpTable {
  constructor(view, { pick }) {
    this.view = view;
    this.scroller = byId("scroller");
    this.scroller.onscroll = () => this.draw();
    byId("rows").onclick = (event) => {
      const step = event.target.closest("tr")?.dataset.step;
      if (step) pick(Number(step));
    };
  }

  filter() {
    const { file, query } = this.view;
    const found = (text) => text.toLowerCase().includes(query);
    this.steps = [...file.ops.keys()].filter((step) => {
      const { type, writes, frees } = file.ops[step];
      return found(type) || writes.some(found) || frees.some(found);
    });
    const all = counted(file.ops.length, "op");
    byId("matches").textContent = query ? `${this.steps.length.toLocaleString("en")} of ${all}` : all;
    this.scroller.scrollTop = 0;
    this.draw();
  }

  reveal(step) {
    const top = this.steps.indexOf(step) * ROW_PIXELS;
    const { scrollTop, clientHeight } = this.scroller;
    const hidden = top < scrollTop || top > scrollTop + clientHeight - 2 * ROW_PIXELS;
    if (top >= 0 && hidden) this.scroller.scrollTop = top - 3 * ROW_PIXELS;
    this.draw();
  }

  draw() {
    const { scrollTop, clientHeight } = this.scroller;
    const first = Math.max(0, Math.floor(scrollTop / ROW_PIXELS) - SPARE_ROWS);
    const shown = this.steps.slice(first, first + clientHeight / ROW_PIXELS + 2 * SPARE_ROWS);
    const spacer = (rows) => {
      const row = element("tr");
      row.style.height = `${Math.max(0, rows) * ROW_PIXELS}px`;
      return row;
    };
    byId("rows").replaceChildren(
      spacer(first),
      ...shown.map((step) => this.row(step)),
      spacer(this.steps.length - first - shown.length),
    );
  }

  row(step) {
    const { file } = this.view;
    const { type, writes, frees } = file.ops[step];
    const { block, op } = file.steps[step];
    const alive = formatBytes(file.alive_bytes[step]);
    const cells = [step, block, op, type, alive, writes.join(", "), frees.join(", ")].map((value) => {
      const cell = element("td", "", String(value).slice(0, CELL_CHARACTERS));
      cell.title = cell.textContent;
      return cell;
    });
    const row = element("tr", step === this.view.step ? "picked" : "", ...cells);
    row.dataset.step = step;
    return row;
  }
}
