// What the reader must know before the figures: findings, and tensors with no exact size.

const CAUSES_LISTED = 5;
const BOUNDED_LISTED = 3;
const NAMES_LISTED = 8;

/** In PIR an output has a number inside the program, and a name for the caller. */
function withOutput(file, name) {
  const output = file.outputs.find(({ tensor }) => tensor === name);
  return output && output.name !== name ? `${name} (the output ${output.name})` : name;
}

/** The first names, and a button for the others. */
function namesOf(names) {
  const list = element("span", "", names.slice(0, NAMES_LISTED).join(", "));
  if (names.length <= NAMES_LISTED) return list;
  const more = link(`and ${names.length - NAMES_LISTED} more`, () => list.replaceChildren(names.join(", ")));
  list.append(" ", more);
  return list;
}

function causeItem(file, { tensors, reason, flag, block, op }, { pick }) {
  const step = stepOf(file, block, op);
  const item = element("li", "", namesOf(tensors.map((name) => withOutput(file, name))), `: ${reason}.`);
  if (flag) item.append(" Give the size with ", element("code", "", flag), ".");
  if (step < 0) return item;
  item.append(" ", link(`Go to step ${step}`, () => pick(step)), " ", element("span", "quiet", originOf(file.ops[step]).join(" · ")));
  return item;
}

function showNotices(file, actions) {
  const isMarkup = backticksAreMarkup(file);
  const notices = file.diagnostics.map(({ severity, rule, message, detail, help }) => {
    const text = [message, detail, help && `help: ${help}`].filter(Boolean).join("\n");
    return element("li", "", element("b", "", `${severity}[${rule}]: `), ...withCode(text, isMarkup));
  });
  if (file.tensors && isPartial(file)) {
    const list = element("ul");
    listInPortions(list, file.unknown_causes, CAUSES_LISTED, (cause) => causeItem(file, cause, actions));
    const title = `The figures do not include ${counted(file.unknown.length, "tensor")} of unknown size.`;
    notices.push(element("li", "", element("b", "", title), list));
  }
  const bounded = (file.tensors ?? []).filter(({ isBounded }) => isBounded);
  if (bounded.length > 0) {
    const title = `The size of ${counted(bounded.length, "tensor")} depends on the data or on a loop, so the figures use its upper bound.`;
    const list = element("ul");
    listInPortions(list, bounded.sort((a, b) => b.bytes - a.bytes), BOUNDED_LISTED, (tensor) => {
      const origin = element("span", "quiet", originOf(tensor).join(" · "));
      const birth = link(describeBirth(file, tensor), () => actions.pick(tensor.made ?? tensor.first));
      return element("li", "", `${withOutput(file, nameOf(tensor))}: ${formatSize(tensor)}. `, birth, " ", origin);
    });
    notices.push(element("li", "", element("b", "", title), list));
  }
  byId("notices").replaceChildren(...notices);
}
