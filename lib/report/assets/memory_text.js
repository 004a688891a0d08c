// Names come from the model, so they reach the page only as text nodes.

const LEAST_PORTION = 25;

const byId = (id) => document.getElementById(id);

function element(tag, className, ...children) {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...children);
  return made;
}

function formatBytes(bytes) {
  const units = ["B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"];
  let unit = 0;
  for (; bytes >= 1024; unit++) bytes /= 1024;
  return `${Number(bytes.toFixed(1))} ${units[unit]}`;
}

const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

const formatShape = ({ dtype, shape }) =>
  `${dtype ?? ""}[${shape.map((size) => (size < 0 ? "?" : size)).join(", ")}]`;

/** `query` is in lower case. */
const holds = (text, query) => text.toLowerCase().includes(query);

/** Lets a long path wrap after its slashes. */
const wrappable = (text) => text.split(/(?<=\/)/).flatMap((part) => [part, element("wbr")]);

function link(text, action) {
  const button = element("button", "link", text);
  button.type = "button";
  button.onclick = action;
  return button;
}

/** Adds an item to `list` for each of `all`, `count` at first, with a button for more. */
function listInPortions(list, all, count, itemOf, from = 0) {
  list.append(...all.slice(from, from + count).map(itemOf));
  const left = all.length - from - count;
  if (left <= 0) return;
  const more = link(`Show more (${left.toLocaleString("en")} left)`, () => {
    holder.remove();
    listInPortions(list, all, Math.max(count, LEAST_PORTION), itemOf, from + count);
  });
  const holder = list.tagName === "TBODY" ? element("tr", "", element("td", "", more)) : element("li", "", more);
  if (list.tagName === "TBODY") Object.assign(holder.firstChild, { colSpan: 8 });
  list.append(holder);
}

/** A name, a bar for its share of `total`, and its size. */
function shareRow(tag, name, bytes, total, size = formatBytes(bytes)) {
  const bar = element("span", "bar");
  bar.style.width = `${(100 * bytes) / Math.max(1, total)}%`;
  return element(tag, "share", element("span", "", name), bar, element("b", "", size));
}
