// Programs in text form for the page's tests.

const declare = (name, dims, type = "FP32") =>
  `vars { name: ${JSON.stringify(name)} type { type: LOD_TENSOR lod_tensor {
     tensor { data_type: ${type} ${dims.map((size) => `dims: ${size}`).join(" ")} } } } }`;

const slot = (side, name, variable) =>
  `${side} { parameter: "${name}" arguments: ${JSON.stringify(variable)} }`;

const relu = (from, to, attributes = "") =>
  `ops { type: "relu" ${slot("inputs", "X", from)} ${slot("outputs", "Out", to)} ${attributes} }`;

const add = (left, right, to, attributes = "") =>
  `ops { type: "elementwise_add" ${slot("inputs", "X", left)} ${slot("inputs", "Y", right)}
         ${slot("outputs", "Out", to)} ${attributes} }`;

const origin = (layer, file, line) =>
  `attrs { name: "op_namescope" type: STRING s: ${JSON.stringify(layer)} }
   attrs { name: "op_callstack" type: STRINGS strings: ${JSON.stringify(`  File "${file}", line ${line}, in forward`)} }`;

const program = (names, dims, ops) =>
  `blocks { idx: 0 parent_idx: -1\n${[...names.map((name) => declare(name, dims)), ...ops].join("\n")}\n}\n`;

/** b = relu(a), c = relu(b), d = a + c, e = relu(d). */
export function residual(dims, [a, b, c, d, e] = ["a", "b", "c", "d", "e"]) {
  return program([a, b, c, d, e], dims, [relu(a, b), relu(b, c), add(a, c, d), relu(d, e)]);
}

/** Op i writes t(i + 1) from t(i) and from the tensor that mirrors it in its stretch of ops. */
export function long(count, stretch = 500) {
  const names = Array.from({ length: count + 1 }, (_, index) => `t${index}`);
  const ops = names.slice(1).map((name, index) => {
    const position = index % stretch;
    const mirror = index - position + (stretch - 1 - position);
    return position < stretch / 2 ? relu(names[index], name) : add(names[index], names[mirror], name);
  });
  return program(names, [-1, 256], ops);
}

export const recorded = (path) => new URL(`../../testdata/${path}`, import.meta.url);

/** b = relu(input), c = relu(b), d = b + c, each in a layer and on a line of its own. */
export function layered(net = "Net", file = "net.py", input = "a") {
  return program([input, "b", "c", "d"], input === "a" ? [1, 256] : [1, -1], [
    relu(input, "b", origin(`/${net}/Body/First/`, file, 10)),
    relu("b", "c", origin(`/${net}/Body/Second/`, file, 20)),
    add("b", "c", "d", origin(`/${net}/Head/`, file, 30)),
  ]);
}

/** A branch of two ops that reads `a` in the first, so that the branch's own op frees `a`. */
export function branching() {
  const outer = program(["a", "c", "d"], [4], [
    declare("flag", [1], "BOOL"),
    'vars { name: "scope" type { type: STEP_SCOPES } }',
    `ops { type: "conditional_block" ${slot("inputs", "Cond", "flag")} ${slot("inputs", "Input", "a")}
           ${slot("outputs", "Out", "c")} ${slot("outputs", "Scope", "scope")}
           attrs { name: "sub_block" type: BLOCK block_idx: 1 } }`,
    relu("c", "d"),
  ]);
  return `${outer}blocks { idx: 1 parent_idx: 0 ${declare("b", [4])} ${relu("a", "b")} ${relu("b", "c")} }`;
}

/** An export that gives the positions of the flags that are set. */
export function selecting() {
  const column = 'attrs { name: "col" type: INT i: 0 }';
  return program([], [], [
    'vars { name: "feed" type { type: FEED_MINIBATCH } persistable: true }',
    'vars { name: "fetch" type { type: FETCH_LIST } persistable: true }',
    declare("flags", [1024], "BOOL"),
    declare("positions", [-1, 1], "INT64"),
    `ops { type: "feed" ${slot("inputs", "X", "feed")} ${slot("outputs", "Out", "flags")} ${column} }`,
    `ops { type: "where_index" ${slot("inputs", "Condition", "flags")} ${slot("outputs", "Out", "positions")} }`,
    `ops { type: "fetch" ${slot("inputs", "X", "positions")} ${slot("outputs", "Out", "fetch")} ${column} }`,
  ]);
}
