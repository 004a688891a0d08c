// The advice, in the words of the text report.

/** Backticks mark code, unless a name of the model has some of its own. */
function withCode(text, isMarkup) {
  if (!isMarkup) return [text];
  return text.split("`").map((part, index) => (index % 2 === 1 ? element("code", "", part) : part));
}

function backticksAreMarkup(file) {
  if (!file.tensors) return false;
  const names = [...file.texts, ...file.tensors.map(nameOf), ...file.inputs.map(nameOf), ...file.ops.map(({ type }) => type)];
  return !names.some((name) => name.includes("`"));
}

function showAdvice(file) {
  const isMarkup = backticksAreMarkup(file);
  const itemOf = ({ summary, details, saved_bytes: saved, bytes, fits }) => {
    const need = `The model then needs ${isPartial(file) ? "at least " : ""}${formatBytes(bytes)}`;
    return element(
      "li",
      "",
      element(
        "div",
        "saving",
        element("p", "", element("b", "", `This saves ${formatBytes(saved)}.`)),
        element("p", fits ? "good" : "warning", `${need}, which ${fits ? "fits" : "is still too much"}.`),
      ),
      element(
        "div",
        "change",
        element("p", "", element("b", "", ...withCode(summary, isMarkup))),
        ...details.map((text) => element("p", "", ...withCode(text, isMarkup))),
      ),
    );
  };
  byId("advice").hidden = file.advice.length === 0;
  byId("advice-items").replaceChildren(...file.advice.map(itemOf));
}
