// How the page answers to the pointer, the keys and the room that it is given.

import assert from "node:assert/strict";
import { test } from "node:test";

import { long, recorded, residual } from "./programs.mjs";
import { painted, pickedStep, rows, screenshot, withPage } from "./session.mjs";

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

test("a drag zooms wherever it ends, and also over selected text", () =>
  withPage([long(1000)], [], async (page) => {
    for (const id of ["#usage", "#arena"]) {
      const { x, y, width } = await page.locator(id).boundingBox();
      for (const [endX, endY] of [[x + width + 150, y + 40], [x + width - 5, y - 90], [1500, 1600]]) {
        await page.click("#zoom-reset");
        await page.evaluate(() => getSelection().selectAllChildren(document.body));
        await page.mouse.move(x + 72 + (width - 82) * 0.8, y + 40);
        await page.mouse.down();
        await page.mouse.move(endX, endY, { steps: 5 });
        await page.mouse.up();
        await page.click(id, { position: { x: 73, y: 40 } });
        assert.ok(Math.abs((await pickedStep(page)) - 800) <= 2, `${id}, to ${endX}, ${endY}`);
      }
    }
  }));

test("a drag that the browser cancels zooms as far as it came", () =>
  withPage([long(1000)], [], async (page) => {
    const { x, y, width } = await page.locator("#usage").boundingBox();
    await page.mouse.move(x + 72 + (width - 82) / 2, y + 40);
    await page.mouse.down();
    await page.mouse.move(x + width + 50, y + 40, { steps: 3 });
    await page.dispatchEvent("#usage", "pointercancel", { pointerType: "mouse" });
    await page.mouse.up();
    await page.click("#usage", { position: { x: 73, y: 40 } });
    assert.ok(Math.abs((await pickedStep(page)) - 500) <= 2);
  }));

test("the arrow keys move the step whatever has the focus, except in a search", () =>
  withPage([residual([2, 256])], [], async (page) => {
    await page.keyboard.press("ArrowRight");
    assert.equal(await pickedStep(page), 2);
    await page.click('tr[data-step="0"]');
    await page.keyboard.press("ArrowRight");
    assert.equal(await pickedStep(page), 1);
    await page.click("#zoom-reset");
    await page.keyboard.press("ArrowLeft");
    assert.equal(await pickedStep(page), 0);
    await page.fill("#search", "relu");
    await page.keyboard.press("ArrowRight");
    assert.equal(await pickedStep(page), 0);
  }));

test("long names can be read whole, in search results and at the picked step", () => {
  const names = ["a", "b", "c", "d", "e"].map((letter) => `${"very_long_name_".repeat(200)}${letter}_end`);
  return withPage([residual([2, 256], names)], [], async (page) => {
    await page.fill("#search", "c_end");
    assert.equal((await rows(page))[0][6], names[2]);
    assert.deepEqual(await page.locator("#rows mark").allTextContents(), ["c_end", "c_end"]);
    const isCut = (all) => all.some((part) => part.scrollWidth > part.clientWidth + 1);
    assert.equal(await page.$$eval("#rows td, #alive li, #alive li > span, #step-facts dd", isCut), false);
    assert.ok((await page.textContent("#alive")).includes(names[2]));
  });
});

test("a search with many results shows the rest on request", () =>
  withPage([long(500)], [], async (page) => {
    await page.fill("#search", "relu");
    assert.equal((await rows(page)).length, 100);
    await page.click("#rows button");
    await page.click("#rows button");
    assert.equal((await rows(page)).length, 250);
  }));

test("loads in a hidden frame, and draws when the frame is shown", () => {
  const around = '<iframe src="page.html" width="1100" height="1200" style="display: none"></iframe>';
  const check = async (page) => {
    const frame = page.frames()[1];
    assert.equal(await frame.textContent("#step-title"), "Peak at step 250: elementwise_add");
    await page.$eval("iframe", (hidden) => (hidden.style.display = "block"));
    await frame.locator('tr.picked[data-step="250"]').waitFor();
    assert.ok((await painted(frame, "#usage")) > 0.3);
  };
  return withPage([long(1000)], [], check, { around });
});

test("works at any width, and needs no sideways scrolling from 140 pixels on", () => {
  const check = async (page) => {
    assert.ok((await painted(page, "#usage")) > 0.1);
    assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth));
    await screenshot(page, "narrow");
    for (const width of [1, 20, 60, 100, 130, 150, 160, 270, 400]) {
      await page.setViewportSize({ width, height: 800 });
      await page.keyboard.press("ArrowLeft");
    }
    await page.click("#show-peak");
    assert.match(await page.textContent("#step-title"), /^Peak/);
  };
  return withPage([recorded("advice/small-resnet.json")], ["--batch", "32", "--budget", "1MiB"], check, { width: 140 });
});
