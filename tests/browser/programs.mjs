// Programs in text form for the page's tests.

const declare = (name, dims) =>
  `vars { name: ${JSON.stringify(name)} type { type: LOD_TENSOR lod_tensor {
     tensor { data_type: FP32 ${dims.map((size) => `dims: ${size}`).join(" ")} } } } }`;

const slot = (side, name, variable) =>
  `${side} { parameter: "${name}" arguments: ${JSON.stringify(variable)} }`;

const relu = (from, to) => `ops { type: "relu" ${slot("inputs", "X", from)} ${slot("outputs", "Out", to)} }`;

const add = (left, right, to) =>
  `ops { type: "elementwise_add" ${slot("inputs", "X", left)} ${slot("inputs", "Y", right)}
         ${slot("outputs", "Out", to)} }`;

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
