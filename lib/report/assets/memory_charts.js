// The two pictures. They are canvases, so that their cost does not grow with the document.

const MARGIN = { left: 72, right: 10, top: 10, bottom: 22 };
const DRAG_PIXELS = 5;
/** A narrower chart has no room for the labels of its bytes. */
const LABELLED_PIXELS = 240;

const themeColor = (name) =>
  getComputedStyle(document.documentElement).getPropertyValue(`--${name}`).trim();

/** About `count` round values from `from` to `to`: multiples of `base` to a power. */
function ticks(from, to, count, base, multiples) {
  const rough = Math.max(1, (to - from) / Math.max(1, count));
  const power = base ** Math.floor(Math.log(rough) / Math.log(base));
  const gap = power * (multiples.find((multiple) => multiple * power >= rough) ?? base);
  const values = [];
  for (let value = Math.ceil(from / gap) * gap; value <= to; value += gap) values.push(value);
  return values;
}

/** Steps across and bytes up. `view` holds the file, the steps [from, to) and the picked step. */
class Chart {
  constructor(canvas, view, actions) {
    this.canvas = canvas;
    this.view = view;
    this.actions = actions;
    this.drag = null;
    canvas.onpointerdown = (event) => {
      if (event.button !== 0) return;
      canvas.setPointerCapture(event.pointerId);
      const { x } = this.pointOf(event);
      this.drag = [x, x];
    };
    // Otherwise the browser may take the drag for itself, to select text or to move a selection.
    canvas.onmousedown = (event) => {
      event.preventDefault();
      canvas.focus({ preventScroll: true });
    };
    canvas.onpointermove = (event) => this.hover(event);
    canvas.onpointerleave = () => (byId("tooltip").hidden = true);
    // The window hears of a drag wherever the pointer goes.
    addEventListener("pointermove", (event) => this.follow(event));
    addEventListener("pointerup", (event) => this.follow(event, true));
    addEventListener("pointercancel", (event) => {
      if (event.pointerType === "touch") this.drag = null;
      if (this.drag) this.finishDrag();
      else this.draw();
    });
  }

  pointOf({ clientX, clientY }) {
    const { left, top } = this.canvas.getBoundingClientRect();
    return { x: clientX - left, y: clientY - top };
  }

  follow(event, isReleased = event.buttons === 0) {
    if (!this.drag) return;
    this.drag[1] = this.pointOf(event).x;
    if (isReleased) this.finishDrag();
    else this.draw();
  }

  finishDrag() {
    const [left, right] = this.drag.sort((a, b) => a - b);
    this.drag = null;
    if (right - left < DRAG_PIXELS) this.actions.pick(this.stepAt(left));
    else this.actions.zoom(this.stepAt(left), this.stepAt(right) + 1);
  }

  x(step) {
    return this.left + ((step - this.view.from) / (this.view.to - this.view.from)) * this.width;
  }

  y(bytes) {
    return MARGIN.top + this.height * (1 - bytes / this.ceiling);
  }

  stepAt(x) {
    const { from, to } = this.view;
    const step = Math.floor(from + ((x - this.left) / this.width) * (to - from));
    return Math.max(from, Math.min(to - 1, step));
  }

  hover(event) {
    const { x, y } = this.pointOf(event);
    const tooltip = byId("tooltip");
    tooltip.textContent = this.describe(this.stepAt(x), (1 - (y - MARGIN.top) / this.height) * this.ceiling);
    tooltip.hidden = !tooltip.textContent;
    tooltip.style.left = "0";
    const left = Math.min(event.clientX + 14, innerWidth - tooltip.offsetWidth - 20);
    const top = Math.min(event.clientY + 14, innerHeight - tooltip.offsetHeight - 4);
    tooltip.style.left = `${Math.max(0, left)}px`;
    tooltip.style.top = `${Math.max(0, top)}px`;
  }

  draw() {
    const { canvas, view } = this;
    this.left = canvas.clientWidth < LABELLED_PIXELS ? 0 : MARGIN.left;
    this.width = canvas.clientWidth - this.left - MARGIN.right;
    this.height = canvas.clientHeight - MARGIN.top - MARGIN.bottom;
    // In a hidden frame everything has a size of 0.
    if (!view.file || this.width < 1 || this.height < 1) return;
    canvas.width = canvas.clientWidth * devicePixelRatio;
    canvas.height = canvas.clientHeight * devicePixelRatio;
    this.ceiling = Math.max(1, view.file.planned_bytes);
    const pen = canvas.getContext("2d");
    pen.scale(devicePixelRatio, devicePixelRatio);
    this.drawAxes(pen);
    pen.rect(this.left, 0, this.width, MARGIN.top + this.height);
    pen.clip();
    this.drawData(pen);
    pen.fillStyle = themeColor("mark");
    pen.fillRect(this.x(view.step + 0.5) - 0.75, 0, 1.5, canvas.clientHeight);
    pen.globalAlpha = 0.2;
    if (this.drag) pen.fillRect(this.drag[0], 0, this.drag[1] - this.drag[0], canvas.clientHeight);
  }

  drawAxes(pen) {
    const [line, quiet] = [themeColor("line"), themeColor("quiet")];
    pen.font = "11px system-ui, sans-serif";
    pen.textBaseline = "middle";
    pen.textAlign = "right";
    for (const bytes of ticks(0, this.ceiling, this.height / 28, 2, [1])) {
      pen.fillStyle = line;
      pen.fillRect(this.left, Math.round(this.y(bytes)), this.width, 1);
      pen.fillStyle = quiet;
      pen.fillText(formatBytes(bytes), this.left - 8, this.y(bytes));
    }
    pen.textAlign = "center";
    for (const step of ticks(this.view.from, this.view.to - 1, this.width / 70, 10, [1, 2, 5])) {
      pen.fillText(step, this.x(step + 0.5), MARGIN.top + this.height + 12);
    }
  }
}

class UsageChart extends Chart {
  drawData(pen) {
    const { file, from, to } = this.view;
    // Steps that share a pixel show their highest, so that no peak is lost.
    const stride = Math.ceil((to - from) / this.width);
    pen.beginPath();
    pen.moveTo(this.x(from), this.y(0));
    for (let step = from; step < to; step += stride) {
      const shared = file.alive_bytes.slice(step, Math.min(to, step + stride));
      const top = this.y(shared.reduce((a, b) => Math.max(a, b)));
      pen.lineTo(this.x(step), top);
      pen.lineTo(this.x(step + stride), top);
    }
    pen.lineTo(this.x(to), this.y(0));
    pen.fillStyle = themeColor("area");
    pen.strokeStyle = themeColor("accent");
    pen.fill();
    pen.stroke();
  }

  describe(step) {
    const { file } = this.view;
    const op = file.ops[step];
    if (!op) return "";
    return [`Step ${step}: ${op.type}`, ...originOf(op), `This step holds ${formatAlive(file, step)}.`].join("\n");
  }
}

class ArenaChart extends Chart {
  drawData(pen) {
    const { file, from, to, query } = this.view;
    const colors = themeColor("boxes").split(" ");
    const mark = themeColor("mark");
    const inset = (size) => (size > 3 ? size - 1 : Math.max(size, 0.5));
    file.tensors.forEach((tensor, index) => {
      if (tensor.last < from || tensor.first >= to || tensor.bytes === 0) return;
      const [left, bottom] = [this.x(tensor.first), this.y(tensor.offset)];
      const found = query && [nameOf(tensor), ...originOf(tensor)].some((text) => holds(text, query));
      pen.fillStyle = found ? mark : colors[index % colors.length];
      const height = inset(bottom - this.y(tensor.offset + tensor.bytes));
      pen.fillRect(left, bottom - height, inset(this.x(tensor.last + 1) - left), height);
    });
  }

  describe(step, bytes) {
    const tensor = aliveAt(this.view.file, step).find(
      ({ offset, bytes: size }) => offset <= bytes && bytes < offset + size,
    );
    if (!tensor) return "";
    return [
      nameOf(tensor),
      `${formatShape(tensor)}, ${formatSize(tensor)}`,
      ...originOf(tensor),
      describeLife(this.view.file, tensor),
      `Offset ${tensor.offset.toLocaleString("en")}`,
    ].join("\n");
  }
}
