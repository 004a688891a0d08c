import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { pathToFileURL } from "node:url";

import { chromium } from "playwright-core";

import { long, residual } from "./programs.mjs";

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

/** Opens the page for those programs, offline. It may raise no error and ask for no other file. */
async function withPage(programs, flags, check) {
  const paths = programs.map((text, index) => {
    writeFileSync(join(folder, `model${index}.pbtxt`), text);
    return `model${index}.pbtxt`;
  });
  const options = { cwd: folder, maxBuffer: 1 << 28 };
  const made = spawnSync(PROGLINT, ["memory", ...paths, ...flags, "--format", "html"], options);
  assert.ok(made.status === 0 || made.status === 1, String(made.stderr));
  writeFileSync(join(folder, "page.html"), made.stdout);
  const url = pathToFileURL(join(folder, "page.html")).href;

  const page = await browser.newPage({ offline: true, viewport: { width: 1200, height: 1050 } });
  const troubles = [];
  page.on("pageerror", (error) => troubles.push(error.message));
  page.on("console", (message) => troubles.push(message.text()));
  page.on("request", (request) => request.url() === url || troubles.push(request.url()));
  try {
    await page.goto(url);
    await check(page);
    assert.deepEqual(troubles, []);
  } finally {
    await page.close();
  }
}

const rows = (page) =>
  page.$$eval("tr[data-step]", (all) => all.map((row) => [...row.cells].map((cell) => cell.textContent)));

const screenshot = (page, name) => SCREENSHOTS && page.screenshot({ path: join(SCREENSHOTS, `${name}.png`) });

/** The share of a canvas that is painted. */
const painted = (page, id) =>
  page.$eval(id, (canvas) => {
    const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
    return data.filter((value, index) => index % 4 === 3 && value > 0).length / (data.length / 4);
  });

test("shows the figures, the peak, both pictures and the frees", () =>
  withPage([residual([-1, 256])], ["--batch", "4", "--budget", "10KiB", "--budget-for", "tensors"], async (page) => {
    const figures = await page.locator("#figures dt + dd").allTextContents();
    assert.deepEqual(figures, ["12 KiB", "0 B", "12 KiB", "12 KiB", "20 KiB", "10 KiB"]);
    assert.match(await page.textContent("#notices"), /largest batch that fits is 3/);
    assert.equal(await page.textContent("#step-title"), "Peak at step 1: relu");
    assert.deepEqual((await rows(page))[2], ["2", "0", "2", "elementwise_add", "12 KiB", "d", "a, c"]);
    assert.ok((await painted(page, "#usage")) > 0.4);
    assert.ok((await painted(page, "#arena")) > 0.4);

    await page.click("#usage", { position: { x: 750, y: 60 } });
    assert.equal(await page.textContent("#step-title"), "Step 3: relu");
    await page.keyboard.press("ArrowLeft");
    assert.equal(await page.textContent("#step-title"), "Step 2: elementwise_add");
    await page.hover("#arena", { position: { x: 350, y: 120 } });
    assert.match(await page.textContent("#tooltip"), /^[abc]\nfloat32\[4, 256\], 4 KiB/);
  }));

test("follows the light and the dark scheme", () =>
  withPage([residual([2, 256])], [], async (page) => {
    const brightness = (property) =>
      page.$eval("body", (body, name) => Number(getComputedStyle(body)[name].match(/\d+/)[0]), property);
    const picture = () => page.$eval("#arena", (canvas) => canvas.toDataURL());
    assert.ok((await brightness("backgroundColor")) - (await brightness("color")) > 180);
    const light = await picture();
    await screenshot(page, "light");
    await page.emulateMedia({ colorScheme: "dark" });
    await page.waitForFunction((old) => document.getElementById("arena").toDataURL() !== old, light);
    assert.ok((await brightness("color")) - (await brightness("backgroundColor")) > 180);
    await screenshot(page, "dark");
  }));

test("keeps names as text", () => {
  const names = ["</script><b id=made>", "<img src=x id=made>", "<!--<script>", "{{report}}&amp;", "\"'\u2028é"];
  return withPage([residual([2, -1], names)], ["--shape", `${names[0]}=2,8`], async (page) => {
    assert.deepEqual((await rows(page)).map((row) => row[5]), names.slice(1));
    assert.equal(await page.textContent("#inputs"), `${names[0]}: float32[2, 8]`);
    assert.equal(await page.locator("#made").count(), 0);
  });
});

test("says what is unknown, and switches between files", () =>
  withPage([residual([-1, -1]), residual([1, 64]), "version https://git-lfs.github.com/spec/v1\n"], [], async (page) => {
    assert.match(await page.textContent("#notices"), /leave out 5 tensors.*--shape a=1,N/s);
    assert.equal(await page.textContent("#figures dt"), "Needs at least");
    await page.selectOption("#files", "model1.pbtxt");
    assert.equal(await page.textContent("#notices"), "");
    assert.equal(await page.textContent("#figures dd"), "768 B");
    await page.selectOption("#files", "model2.pbtxt");
    assert.match(await page.textContent("#notices"), /LFS/);
    assert.ok(await page.isHidden("#program"));
  }));

test("stays small and searchable at 10,000 ops", () =>
  withPage([long(10_000)], [], async (page) => {
    assert.equal(await page.textContent("#matches"), "10,000 ops");
    assert.ok((await page.locator("*").count()) < 1000);
    await screenshot(page, "long");

    await page.$eval("#scroller", (scroller) => (scroller.scrollTop = scroller.scrollHeight));
    await page.click('tr[data-step="9999"]');
    assert.equal(await page.textContent("#step-title"), "Step 9999: elementwise_add");

    await page.fill("#search", "T9876");
    assert.equal(await page.textContent("#matches"), "2 of 10,000 ops");
    assert.deepEqual((await rows(page)).map((row) => row[0]), ["9875", "9876"]);

    await page.click('tr[data-step="9875"]');
    for (let times = 0; times < 3; times++) await page.click("#zoom-in");
    await page.click("#usage", { position: { x: 80, y: 60 } });
    const step = Number((await page.textContent("#step-title")).match(/\d+/)[0]);
    assert.ok(step > 9750 && step < 9875, `the left edge is at step ${step}`);
    await screenshot(page, "zoomed");
  }));
