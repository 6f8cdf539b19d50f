// Uses the packed extension in a real VS Code, as a person would. scripts/test-vscode runs this.
//
// Arguments: code-server, Chromium, glyphcc, and the picture to write.
import assert from "node:assert/strict";
import { execFileSync, spawn, type ChildProcess } from "node:child_process";
import { once } from "node:events";
import { cpSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import { chromium, type Locator, type Page } from "playwright-core";

const [codeServer, browserPath, glyphcc, picture] = process.argv.slice(2);
assert(codeServer && browserPath && glyphcc && picture, "run scripts/test-vscode");

const scratch = mkdtempSync(join(tmpdir(), "glyphcc-vscode-"));
const project = join(scratch, "neurons");
const kernel = join(project, "neuron.cu");
const settingsFile = join(scratch, "data/Machine/settings.json");
const folders = ["--user-data-dir", join(scratch, "data"), "--extensions-dir", join(scratch, "extensions")];
const env = { ...process.env, XDG_CONFIG_HOME: scratch, XDG_DATA_HOME: scratch, EXTENSIONS_GALLERY: "{}" };

const settings = {
  "telemetry.telemetryLevel": "off",
  "update.mode": "none",
  "extensions.autoCheckUpdates": false,
  "extensions.autoUpdate": false,
  "extensions.ignoreRecommendations": true,
  "workbench.enableExperiments": false,
  "chat.disableAIFeatures": true,
  "workbench.startupEditor": "none",
  "workbench.colorTheme": "Dark Modern",
  "workbench.activityBar.location": "hidden",
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  "breadcrumbs.enabled": false,
  "files.autoSave": "off",
  "editor.fontFamily": "DejaVu Sans Mono",
  "editor.fontSize": 15,
  "editor.minimap.enabled": false,
  "editor.hover.above": false,
  "editor.occurrencesHighlight": "off",
  "editor.matchBrackets": "never",
  "editor.scrollBeyondLastLine": false,
  "editor.stickyScroll.enabled": false,
};

async function addressOf(server: ChildProcess): Promise<string> {
  assert(server.stdout);
  for await (const line of createInterface(server.stdout)) {
    const address = /listening on (http:\/\/127\.0\.0\.1:\d+)/.exec(line)?.[1];
    if (address) return address;
  }
  throw new Error("code-server ended before it listened");
}

function stop(server: ChildProcess): void {
  if (server.pid && server.exitCode === null && !server.signalCode) process.kill(-server.pid, "SIGKILL");
}

/** Where the last `word` of a line is drawn. */
function boxOf(line: Locator, word: string): Promise<{ x: number; y: number; width: number }> {
  return line.evaluate((element, wanted) => {
    const texts = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
    const range = document.createRange();
    while (texts.nextNode()) {
      const at = texts.currentNode.textContent?.lastIndexOf(wanted) ?? -1;
      if (at < 0) continue;
      range.setStart(texts.currentNode, at);
      range.setEnd(texts.currentNode, at + wanted.length);
    }
    const { x, y, width } = range.getBoundingClientRect();
    return { x, y, width };
  }, word);
}

async function seeErrorAndFixIt(page: Page, picturePath: string): Promise<void> {
  const squiggle = page.locator(".squiggly-error");
  await squiggle.waitFor();
  await page.keyboard.press("Control+b");
  await page.locator(".part.sidebar").waitFor({ state: "hidden" });
  await sleep(1000);
  const word = await boxOf(page.locator(".view-line", { hasText: "τ_n" }), "τ_n");
  const mark = await squiggle.boundingBox();
  assert(mark, "the error is not drawn");
  const offsets = [mark.x - word.x, mark.width - word.width, (mark.y - word.y) / 4];
  assert(Math.max(...offsets.map(Math.abs)) < 2, `the error is not under τ_n: ${JSON.stringify({ mark, word })}`);

  await page.mouse.click(word.x + 1, word.y + 8);
  await page.keyboard.press("Control+k");
  await page.keyboard.press("Control+i");
  const hover = page.locator(".monaco-hover:visible");
  await hover.getByText("did you mean 'τ_m'?").waitFor();
  await hover.getByText("GREEK SMALL LETTER TAU").waitFor();
  await hover.getByText(/^Quick Fix/).waitFor();
  await page.locator(".part.editor").screenshot({ path: picturePath });

  await page.keyboard.press("Escape");
  await page.keyboard.press("Control+.");
  await page.locator(".action-widget").getByText("Change 'τ_n' to 'τ_m'").waitFor();
  await sleep(1000);
  await page.keyboard.press("Enter");
  await squiggle.waitFor({ state: "detached" });
}

async function typeTheta(page: Page): Promise<void> {
  await page.keyboard.press("Control+End");
  await page.keyboard.type("__device__ float \\");
  await sleep(3000); // VS Code drops the letters that it gets while it still awaits the list for the backslash.
  await page.keyboard.type("thet", { delay: 300 });
  await page.locator(".suggest-widget .focused", { hasText: "\\theta" }).waitFor();
  await page.keyboard.press("Tab");
  await page.keyboard.type(";");
  await page.keyboard.press("Control+s");
  await page.locator(".tab.dirty").waitFor({ state: "detached" });
  const expected = readFileSync("test/neuron.cu", "utf8").replace("τ_n", "τ_m") + "__device__ float θ;";
  assert.equal(readFileSync(kernel, "utf8"), expected);
}

async function seeAdviceOnAMissingProgram(page: Page): Promise<void> {
  writeFileSync(settingsFile, JSON.stringify({ "glyphcc.path": join(scratch, "absent") }));
  await page.locator(".notifications-toasts").getByText("set glyphcc.path").waitFor();
}

mkdirSync(project);
for (const part of ["User", "Machine"]) mkdirSync(join(scratch, "data", part), { recursive: true });
cpSync("test/neuron.cu", kernel);
writeFileSync(join(scratch, "data/User/settings.json"), JSON.stringify(settings));
writeFileSync(settingsFile, JSON.stringify({ "glyphcc.path": glyphcc }));
execFileSync(codeServer, [...folders, "--install-extension", "glyphcc.vsix"], { env, stdio: "inherit" });

const quiet = ["--disable-telemetry", "--disable-update-check", "--disable-workspace-trust", "--disable-proxy"];
const server = spawn(codeServer, [...folders, ...quiet, "--auth", "none", "--bind-addr", "127.0.0.1:0"], {
  env,
  detached: true, // A process group of its own, since ending its launcher would leave the rest running.
  stdio: ["ignore", "pipe", "inherit"],
});
const closed = once(server, "close");
for (const signal of ["SIGINT", "SIGTERM"]) {
  process.once(signal, () => {
    stop(server);
  });
}
try {
  const address = await addressOf(server);
  const browser = await chromium.launch({
    executablePath: browserPath,
    args: ["--disable-gpu", "--disable-quic", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"],
  });
  const page = await browser.newPage({ viewport: { width: 960, height: 520 }, deviceScaleFactor: 2 });
  try {
    page.setDefaultTimeout(60_000);
    await page.goto(`${address}/?folder=${encodeURIComponent(project)}`);
    await page.getByRole("treeitem", { name: "neuron.cu" }).dblclick();
    await seeErrorAndFixIt(page, picture);
    await typeTheta(page);
    await seeAdviceOnAMissingProgram(page);
    console.log("VS Code showed the error, fixed it, completed \\theta, and named a missing program.");
  } catch (error) {
    await page.screenshot({ path: "dist/failure.png" });
    cpSync(join(scratch, "data/logs"), "dist/logs", { recursive: true });
    throw error;
  } finally {
    await browser.close();
  }
} finally {
  stop(server);
  server.stdout.resume();
  await closed;
  rmSync(scratch, { recursive: true, force: true, maxRetries: 5 });
}
