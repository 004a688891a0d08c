// Runs proglint, and opens its page in one browser that the tests of a file share.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, before } from "node:test";
import { fileURLToPath, pathToFileURL } from "node:url";

import { chromium } from "playwright-core";

const { PROGLINT, CHROMIUM, SCREENSHOTS } = process.env;
const folder = mkdtempSync(join(tmpdir(), "proglint-page-"));
let browser;

before(async () => {
  browser = await chromium.launch({ executablePath: CHROMIUM, args: ["--disable-gpu"] });
});

after(async () => {
  await browser?.close();
  rmSync(folder, { recursive: true });
});

/** What the command prints. Each program is the text of a ProgramDesc, or the URL of a file. */
export function proglint(command, programs, flags) {
  const paths = programs.map((program, index) => {
    if (program instanceof URL) return fileURLToPath(program);
    writeFileSync(join(folder, `model${index}.pbtxt`), program);
    return `model${index}.pbtxt`;
  });
  const made = spawnSync(PROGLINT, [command, ...paths, ...flags], { cwd: folder, maxBuffer: 1 << 28 });
  assert.ok(made.status === 0 || made.status === 1, String(made.stderr));
  return String(made.stdout);
}

export const report = (command, program, flags = []) =>
  JSON.parse(proglint(command, [program], [...flags, "--format", "json"])).files[0];

/**
 * Opens the page for those programs, offline. It may raise no error and ask for no other file.
 * `around` is a document to open in its place, which may refer to it as page.html.
 */
export async function withPage(programs, flags, check, { width = 1200, around } = {}) {
  writeFileSync(join(folder, "page.html"), proglint("memory", programs, [...flags, "--format", "html"]));
  writeFileSync(join(folder, "around.html"), around ?? "");
  const urls = ["page.html", "around.html"].map((name) => pathToFileURL(join(folder, name)).href);

  const page = await browser.newPage({ offline: true, viewport: { width, height: 1400 } });
  const troubles = [];
  page.on("pageerror", (error) => troubles.push(error.message));
  page.on("console", (message) => troubles.push(message.text()));
  page.on("request", (request) => urls.includes(request.url()) || troubles.push(request.url()));
  try {
    await page.goto(urls[around ? 1 : 0]);
    await check(page);
    assert.deepEqual(troubles, []);
  } finally {
    await page.close();
  }
}

export const rows = (page) =>
  page.$$eval("tr[data-step]", (all) => all.map((row) => [...row.cells].map((cell) => cell.textContent)));

/** The value and the notes of each figure, by its name. */
export const figures = (page) =>
  page.$$eval("#figures > div", (all) =>
    Object.fromEntries(all.map(({ children: [name, ...rest] }) => [name.textContent, rest.map((part) => part.textContent)])),
  );

export const pickedStep = async (page) => Number((await page.textContent("#step-title")).match(/\d+/)[0]);

export const screenshot = (page, name) =>
  SCREENSHOTS && page.screenshot({ path: join(SCREENSHOTS, `${name}.png`), fullPage: true });

/** The share of a canvas that is painted. */
export const painted = (page, id) =>
  page.$eval(id, (canvas) => {
    const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
    return data.filter((value, index) => index % 4 === 3 && value > 0).length / (data.length / 4);
  });
