// What the other parts ask of a file's report.

/** Gives each op and tensor its layer and source line, and each tensor its `lives` entry. */
function linked(file) {
  if (!file.tensors) return file;
  for (const op of file.ops) {
    op.layer = file.texts[op.layer];
    op.source = file.texts[op.source];
  }
  const bounded = new Set(file.bounded);
  file.tensors.forEach((tensor, index) => {
    const life = file.lives[index];
    const { layer, near, source } = file.ops[life.made] ?? {};
    Object.assign(tensor, life, { layer, near, source, isBounded: bounded.has(tensor.name) });
  });
  return file;
}

const nameOf = (tensor) => tensor.label ?? tensor.name;
const stepOf = (file, block, op) => file.steps.findIndex((place) => place.block === block && place.op === op);
const aliveAt = (file, step) => file.tensors.filter(({ first, last }) => first <= step && step <= last);

/** Some tensor is in no figure, so that each is only a lower bound. */
const isPartial = (file) => file.unknown.length > 0;

/** These two take an op or a tensor. */
const layerOf = ({ layer, near }) => (layer && near ? `near ${layer}` : layer);
const originOf = (thing) => [layerOf(thing), thing.source].filter(Boolean);

const formatSize = ({ bytes, isBounded }) => `${isBounded ? "at most " : ""}${formatBytes(bytes)}`;

/** What goes before a sum of tensors that is not exact. */
function hedgeOf(file, tensors) {
  if (isPartial(file)) return "at least ";
  return tensors.some(({ isBounded }) => isBounded) ? "at most " : "";
}

const formatAlive = (file, step) => hedgeOf(file, aliveAt(file, step)) + formatBytes(file.alive_bytes[step]);

/** As `check` lists it. */
function describeOp(file, step) {
  const { block, op } = file.steps[step];
  return `${file.ops[step].type} (block ${block}, op ${op})`;
}

const describeBirth = (file, { made, first }) =>
  made === null ? `It exists from step ${first}.` : `It is created at step ${made} by ${file.ops[made].type}.`;

function describeDeath(file, { freed, alias, last }) {
  if (freed === undefined) return `It is held until step ${last}.`;
  const wait = freed === last ? "" : `, once its blocks have run up to step ${last}`;
  return `It is freed${alias ? ` as ${alias}` : ""} after step ${freed}, ${describeOp(file, freed)}${wait}.`;
}

const describeLife = (file, tensor) => `${describeBirth(file, tensor)}\n${describeDeath(file, tensor)}`;
