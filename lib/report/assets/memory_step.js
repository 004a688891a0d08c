// The picked step: its op, the tensors alive, and those by layer.

const TENSORS_LISTED = 50;
const LAYERS_LISTED = 20;

function stepTitle(file, step) {
  if (step !== file.peak?.step) return `Step ${step}`;
  return isPartial(file) ? `Highest known use at step ${step}` : `Peak at step ${step}`;
}

function tensorItem(file, tensor, { pick }) {
  const line = (...content) => element("span", "quiet", ...content);
  return element(
    "li",
    "",
    element("span", "", nameOf(tensor), " ", line(formatShape(tensor))),
    element("b", "", formatSize(tensor)),
    ...originOf(tensor).map((text) => line(...wrappable(text))),
    line(link(describeBirth(file, tensor), () => pick(tensor.made ?? tensor.first))),
    line(link(describeDeath(file, tensor), () => pick(tensor.freed ?? tensor.last))),
  );
}

function showStep(file, step, actions) {
  const op = file.ops[step];
  byId("step-title").textContent = op ? `${stepTitle(file, step)}: ${op.type}` : "No ops";
  for (const id of ["step-facts", "step-note", "alive"]) byId(id).replaceChildren();
  if (!op) return;
  const facts = [
    ["Place", `block ${file.steps[step].block}, op ${file.steps[step].op}`],
    ["Layer", layerOf(op)],
    ["Source", op.source],
    ["Writes", op.writes.join(", ")],
    ["Frees", op.frees.join(", ")],
    ["Blocks", op.end && `They run as steps ${step + 1} to ${op.end}, before this op frees anything.`],
  ];
  for (const [name, text] of facts) {
    if (text) byId("step-facts").append(element("dt", "", name), element("dd", "", ...wrappable(text)));
  }
  const alive = aliveAt(file, step).filter(({ bytes }) => bytes > 0).sort((a, b) => b.bytes - a.bytes);
  byId("step-note").textContent = `This step holds ${formatAlive(file, step)} in ${counted(alive.length, "tensor")}.`;
  listInPortions(byId("alive"), alive, TENSORS_LISTED, (tensor) => tensorItem(file, tensor, actions));
}

/** A node for each name on the layers' paths, with the tensors that were made in or below it. */
function layerTree(tensors) {
  const newNode = (name) => ({ name, bytes: 0, tensors: [], inner: new Map() });
  const root = newNode("");
  for (const tensor of tensors) {
    let node = root;
    for (const name of tensor.layer?.match(/[^/]+/g) ?? ["(no layer)"]) {
      if (!node.inner.has(name)) node.inner.set(name, newNode(name));
      node = node.inner.get(name);
      node.bytes += tensor.bytes;
      node.tensors.push(tensor);
    }
  }
  return root;
}

function listLayers(list, parent, depth, total) {
  const nodes = [...parent.inner.values()].sort((a, b) => b.bytes - a.bytes);
  const own = parent.tensors.length - nodes.reduce((sum, node) => sum + node.tensors.length, 0);
  if (own > 0) {
    const inner = new Set(nodes.flatMap((node) => node.tensors));
    const tensors = parent.tensors.filter((tensor) => !inner.has(tensor));
    const bytes = tensors.reduce((sum, tensor) => sum + tensor.bytes, 0);
    nodes.push({ name: "(its own ops)", bytes, tensors, inner: new Map() });
  }
  listInPortions(list, nodes, LAYERS_LISTED, (node) => layerItem(node, depth, total));
}

function layerItem(node, depth, total) {
  const names = [node.name];
  while (node.inner.size === 1 && [...node.inner.values()][0].tensors.length === node.tensors.length) {
    [node] = node.inner.values();
    names.push(node.name);
  }
  const size = formatSize({ bytes: node.bytes, isBounded: node.tensors.some(({ isBounded }) => isBounded) });
  const row = shareRow(node.inner.size > 0 ? "summary" : "div", names.join(" / "), node.bytes, total, size);
  row.firstChild.append(element("span", "quiet", ` ${counted(node.tensors.length, "tensor")}`));
  row.style.setProperty("--depth", depth);
  if (node.inner.size === 0) return element("li", "", row);
  const list = element("ul");
  const details = element("details", "", row, list);
  const fill = () => list.childElementCount === 0 && listLayers(list, node, depth + 1, total);
  details.ontoggle = fill;
  // What holds most of the memory is worth a look inside.
  details.open = node.bytes > total / 2 && depth < 4;
  if (details.open) fill();
  return element("li", "", details);
}

function showLayers(file, step) {
  const alive = aliveAt(file, step).filter(({ bytes }) => bytes > 0);
  const where = step === file.peak?.step && !isPartial(file) ? "the peak" : `step ${step}`;
  byId("layers-title").textContent = `Memory at ${where}, by layer`;
  byId("layers-note").textContent = [
    "A tensor counts for the layer that created it.",
    alive.some(({ near }) => near) ? "If the file names no layer, the nearest earlier layer is used." : "",
    isPartial(file) ? "Tensors of unknown size are missing." : "",
  ].join(" ");
  byId("layers").replaceChildren();
  listLayers(byId("layers"), layerTree(alive), 0, file.alive_bytes[step]);
}
