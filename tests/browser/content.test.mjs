// What the page says.

import assert from "node:assert/strict";
import { test } from "node:test";

import { branching, layered, recorded, residual, selecting } from "./programs.mjs";
import { figures, painted, pickedStep, report, rows, screenshot, withPage } from "./session.mjs";

test("shows the figures, the peak, both pictures and the frees", () =>
  withPage([residual([-1, 256])], ["--batch", "4", "--budget", "10KiB"], async (page) => {
    const shown = await figures(page);
    const values = Object.values(shown).map(([value]) => value);
    assert.deepEqual(values, ["12 KiB", "10 KiB", "0 B", "12 KiB", "12 KiB", "20 KiB"]);
    assert.deepEqual(shown.Budget.slice(1), [
      "It is exceeded by 2 KiB.",
      "It applies to the parameters plus the peak.",
      "The largest batch that fits is 3.",
    ]);
    assert.match(await page.textContent("#notices"), /largest batch that fits is 3/);
    assert.equal(await page.textContent("#step-title"), "Peak at step 1: relu");
    assert.deepEqual((await rows(page))[2], ["2", "0", "2", "elementwise_add", "", "12 KiB", "d", "a, c"]);
    assert.ok((await painted(page, "#usage")) > 0.4);
    assert.ok((await painted(page, "#arena")) > 0.4);

    await page.click("#usage", { position: { x: 700, y: 60 } });
    assert.equal(await page.textContent("#step-title"), "Step 3: relu");
    await page.keyboard.press("ArrowLeft");
    assert.equal(await page.textContent("#step-title"), "Step 2: elementwise_add");
    await page.hover("#arena", { position: { x: 350, y: 120 } });
    assert.match(await page.textContent("#tooltip"), /^[abc]\nfloat32\[4, 256\], 4 KiB/);
  }));

test("keeps names as text", () => {
  const names = ["</script><b id=made>", "<img src=x id=made>", "<!--<script>", "{{report}}&amp;", "\"'\u2028é"];
  return withPage([residual([2, -1], names)], ["--shape", `${names[0]}=2,8`], async (page) => {
    assert.deepEqual((await rows(page)).map((row) => row[6]), names.slice(1));
    assert.equal(await page.textContent("#inputs"), `${names[0]}: float32[2, 8]`);
    assert.equal(await page.locator("#made").count(), 0);
  });
});

test("keeps layers, source lines and advice as text", () => {
  const markup = "`<img src=x id=made>";
  return withPage([layered(markup, markup, markup)], ["--shape", `${markup}=1,512`, "--budget", "3KiB"], async (page) => {
    assert.ok((await page.textContent("#advice")).includes(`Feed \`${markup}\` with the shape [1, 256].`));
    assert.ok((await page.textContent("#layers")).includes(markup));
    await page.fill("#search", "<img");
    assert.ok((await rows(page))[0][4].includes(`${markup}:10`));
    assert.equal(await page.locator("#made").count(), 0);
  });
});

test("says what is unknown, and switches between files", () =>
  withPage([residual([-1, -1]), residual([1, 64]), "version https://git-lfs.github.com/spec/v1\n"], [], async (page) => {
    assert.match(await page.textContent("#notices"), /do not include 5 tensors.*a, b, c, d, e.*--shape a=1,N/s);
    assert.equal((await figures(page)).Needs[0], "at least 0 B");
    await page.selectOption("#files", "model1.pbtxt");
    assert.equal(await page.textContent("#notices"), "");
    assert.equal(await page.textContent("#figures dd"), "768 B");
    await page.selectOption("#files", "model2.pbtxt");
    assert.match(await page.textContent("#notices"), /LFS/);
    assert.ok(await page.isHidden("#program"));
  }));

test("shows the layer and the source line of ops and tensors, and the peak by layer", () =>
  withPage([layered()], [], async (page) => {
    assert.match(await page.textContent("#step-facts"), /Layer\/Net\/Head\/Sourcenet\.py:30/);
    assert.match(await page.textContent("#alive"), /b float32.*\/Net\/Body\/First\/net\.py:10/);
    assert.equal((await rows(page))[1][4], "…/Body/Second/ · net.py:20");
    await page.hover("#usage", { position: { x: 100, y: 60 } });
    assert.match(await page.textContent("#tooltip"), /relu\n\/Net\/Body\/First\/\nnet\.py:10/);

    assert.equal(await page.textContent("#layers-title"), "Memory at the peak, by layer");
    const shares = ["Net 3 tensors3 KiB", "Body 2 tensors2 KiB", "First 1 tensor1 KiB", "Second 1 tensor1 KiB", "Head 1 tensor1 KiB"];
    assert.deepEqual(await page.locator("#layers .share").allTextContents(), shares);
    await page.fill("#search", "net.py:20");
    assert.equal(await page.textContent("#matches"), "1 of 3 ops");
  }));

test("gives gradients, and programs that name no layers, the nearest layer", async () => {
  await withPage([recorded("advice/small-resnet.json")], [], async (page) => {
    await page.fill("#search", "conv2d_grad");
    assert.equal((await rows(page))[0][4], "/Sequential/BasicBlock_4/Conv2D_1/");
  });
  await withPage([recorded("advice/small-resnet.pdmodel")], [], async (page) => {
    await page.fill("#search", "relu_0.tmp_0");
    assert.deepEqual((await rows(page)).slice(0, 2).map((row) => row[4]), ["near batch_norm2d_0", "conv2d_2"]);
  });
});

test("shows the advice of the report", () => {
  const [program, flags] = [recorded("advice/small-resnet.pdmodel"), ["--batch", "32", "--budget", "12MiB"]];
  return withPage([program], flags, async (page) => {
    const { advice } = report("memory", program, flags);
    const items = await page.locator("#advice-items > li").allTextContents();
    assert.equal(items.length, advice.length);
    assert.match(items[0], /^This saves [\d.]+ MiB\.The model then needs [\d.]+ MiB, which fits\.Recompute .*FLOPs/);
    const lists = await page.locator("#advice code", { hasText: "[" }).allTextContents();
    assert.deepEqual(JSON.parse(lists[0]), advice[0].checkpoints);
    await screenshot(page, "advice");
  });
});

for (const [name, program] of [["a branch", branching()], ["a loop in PIR", recorded("samples/loop.json")]]) {
  test(`around ${name}, a tensor is freed by the op that check lists`, () =>
    withPage([program], [], async (page) => {
      const listed = report("check", program).blocks.flatMap((block, index) =>
        block.ops.flatMap((op, position) => op.frees.map((freed) => `${freed} (block ${index}, op ${position})`)),
      );
      const { tensors, steps } = report("memory", program);
      const numbers = new Map(tensors.map((tensor) => [tensor.label ?? tensor.name, tensor.name]));
      let waiting = 0;
      for (const step of steps.keys()) {
        await page.click(`tr[data-step="${step}"]`);
        for (const text of await page.locator("#alive li").allTextContents()) {
          const [, own, alias, place] = text.match(/^(\S+) .*It is freed(?: as (\S+))? after step \d+, \S+ (\(.*?\))/) ?? [];
          if (own) assert.ok(listed.includes(`${alias ?? numbers.get(own)} ${place}`), text);
          if (text.includes("once its blocks have run")) waiting++;
        }
      }
      assert.ok(waiting > 0);
    }));
}

test("says that a budget cannot be judged, and that a partial peak is not the peak", async () => {
  await withPage([residual([-1, -1])], ["--budget", "1MiB"], async (page) => {
    const { Budget, Peak } = await figures(page);
    assert.equal(Budget[1], "It cannot be judged.");
    assert.match(Peak[0], /^at least /);
    assert.match(await page.textContent("#step-title"), /^Highest known/);
    assert.match(await page.textContent("#chart-note"), /real peak may be higher/);
    assert.ok(await page.isHidden("#advice"));
  });
});

test("leads with the resident figure, and names the tensors that depend on the data", () =>
  withPage([selecting()], ["--budget", "1GiB"], async (page) => {
    const shown = await figures(page);
    assert.deepEqual(Object.keys(shown).slice(0, 3), ["Resident memory", "Budget", "Needs"]);
    assert.deepEqual(shown.Budget.slice(1), ["The model fits.", "It applies to the resident memory."]);
    // The 1,024 flags, and at most as many positions of 8 bytes.
    assert.equal(shown.Peak[0], "at most 9 KiB");
    assert.match(await page.textContent("#notices"), /depends on the data.*positions: at most 8 KiB/);
    assert.match(await page.textContent("#alive"), /positions .*at most 8 KiB/);
    assert.match(await page.textContent("#resident"), /default settings.*Paddle itself.*oneDNN off.*Paddle itself/s);
    await page.keyboard.press("ArrowLeft");
    await page.click("#notices button");
    assert.equal(await pickedStep(page), 1);
    await screenshot(page, "resident");
  }));

test("does not present an excess of resident memory as an upper bound", () =>
  withPage([selecting()], ["--budget", "1MiB"], async (page) => {
    assert.match((await figures(page)).Budget[1], /^It is exceeded by [\d.]+ MiB\.$/);
    assert.equal(await page.textContent("#notices code"), "--budget-for tensors");
  }));
