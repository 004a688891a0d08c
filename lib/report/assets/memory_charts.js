// The two pictures. They are canvases, so that their cost does not grow with the document.

const MARGIN = { left: 72, right: 10, top: 10, bottom: 22 };
const DRAG_PIXELS = 5;

const themeColor = (name) =>
  getComputedStyle(document.documentElement).getPropertyValue(`--${name}`).trim();

/** About `count` round values from `from` to `to`: multiples of `base` to a power. */
function ticks(from, to, count, base, multiples) {
  const rough = Math.max(1, (to - from) / count);
  const power = base ** Math.floor(Math.log(rough) / Math.log(base));
  const gap = power * (multiples.find((multiple) => multiple * power >= rough) ?? base);
  const values = [];
  for (let value = Math.ceil(from / gap) * gap; value <= to; value += gap) values.push(value);
  return values;
}

/** Steps across and bytes up. `view` holds the file, the steps [from, to) and the picked step. */
class Chart {
  constructor(canvas, view, { pick, zoom }) {
    this.canvas = canvas;
    this.view = view;
    this.drag = null;
    canvas.onpointerdown = (event) => {
      canvas.setPointerCapture(event.pointerId);
      this.drag = [event.offsetX, event.offsetX];
    };
    canvas.onpointermove = (event) => this.hover(event);
    canvas.onpointerleave = () => (byId("tooltip").hidden = true);
    canvas.onpointercancel = () => (this.drag = null);
    canvas.onpointerup = (event) => {
      if (!this.drag) return;
      const [left, right] = [this.drag[0], event.offsetX].sort((a, b) => a - b);
      this.drag = null;
      if (right - left < DRAG_PIXELS) pick(this.stepAt(left));
      else zoom(this.stepAt(left), this.stepAt(right) + 1);
    };
    canvas.onkeydown = (event) => {
      const move = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
      if (move) pick(view.step + move);
    };
  }

  x(step) {
    return MARGIN.left + ((step - this.view.from) / (this.view.to - this.view.from)) * this.width;
  }

  y(bytes) {
    return MARGIN.top + this.height * (1 - bytes / this.ceiling);
  }

  stepAt(x) {
    const { from, to } = this.view;
    const step = Math.floor(from + ((x - MARGIN.left) / this.width) * (to - from));
    return Math.max(from, Math.min(to - 1, step));
  }

  hover(event) {
    if (this.drag) {
      this.drag[1] = event.offsetX;
      this.draw();
    }
    const bytes = (1 - (event.offsetY - MARGIN.top) / this.height) * this.ceiling;
    const tooltip = byId("tooltip");
    tooltip.textContent = this.describe(this.stepAt(event.offsetX), bytes);
    tooltip.hidden = !tooltip.textContent;
    tooltip.style.left = "0";
    const left = Math.min(event.clientX + 14, innerWidth - tooltip.offsetWidth - 20);
    tooltip.style.left = `${left}px`;
    tooltip.style.top = `${event.clientY + 14}px`;
  }

  draw() {
    const { canvas, view } = this;
    canvas.width = canvas.clientWidth * devicePixelRatio;
    canvas.height = canvas.clientHeight * devicePixelRatio;
    this.width = canvas.clientWidth - MARGIN.left - MARGIN.right;
    this.height = canvas.clientHeight - MARGIN.top - MARGIN.bottom;
    this.ceiling = Math.max(1, view.file.planned_bytes);
    const pen = canvas.getContext("2d");
    pen.scale(devicePixelRatio, devicePixelRatio);
    this.drawAxes(pen);
    pen.rect(MARGIN.left, 0, this.width, MARGIN.top + this.height);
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
      pen.fillRect(MARGIN.left, Math.round(this.y(bytes)), this.width, 1);
      pen.fillStyle = quiet;
      pen.fillText(formatBytes(bytes), MARGIN.left - 8, this.y(bytes));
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
      const top = this.y(Math.max(...file.alive_bytes.slice(step, Math.min(to, step + stride))));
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
    const { ops, alive_bytes: alive } = this.view.file;
    return ops[step] ? `Step ${step}: ${ops[step].type}\n${formatBytes(alive[step])} alive` : "";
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
      const found = query && nameOf(tensor).toLowerCase().includes(query);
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
      `${formatShape(tensor)}, ${formatBytes(tensor.bytes)}`,
      `steps ${tensor.first} to ${tensor.last}, offset ${tensor.offset.toLocaleString("en")}`,
    ].join("\n");
  }
}
