import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import axe from "axe-core";
import { type Browser, type BrowserContextOptions, chromium, type Page } from "playwright-core";
import { afterAll, afterEach, beforeAll, expect } from "vitest";
import type { TestServer } from "../../support/server.js";

const WCAG_22_AA = ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa"];

export function launchChromium(args: string[] = []): Promise<Browser> {
  const executablePath = (process.env.PATH ?? "")
    .split(delimiter)
    .flatMap((folder) => ["chromium", "chromium-browser", "google-chrome"].map((name) => join(folder, name)))
    .find((path) => existsSync(path));
  if (!executablePath) throw new Error("The browser tests need Chromium on the PATH.");
  return chromium.launch({ executablePath, args });
}

/**
 * One Chromium for a test file. Each call of the function returned opens a tab with storage of its own. A console
 * error, an uncaught exception or a request to another machine fails the test.
 */
export function useBrowser(args: string[] = []) {
  let browser: Browser;
  const faults: string[] = [];
  beforeAll(async () => void (browser = await launchChromium(args)));
  afterAll(() => browser.close());
  afterEach(async () => {
    await Promise.all(browser.contexts().map((context) => context.close()));
    expect(faults.splice(0)).toEqual([]);
  });
  return async (url: string, options: BrowserContextOptions = {}): Promise<Page> => {
    const context = await browser.newContext({
      viewport: { width: 1280, height: 800 },
      locale: "en-GB",
      reducedMotion: "reduce",
      ...options,
    });
    context.on("console", (message) => void (message.type() === "error" && faults.push(message.text())));
    context.on("weberror", (error) => void faults.push(String(error.error().stack)));
    context.on("request", (request) => {
      if (!/^(data:|blob:|https?:\/\/(127\.0\.0\.\d+|localhost)[:/])/.test(request.url())) faults.push(request.url());
    });
    const page = await context.newPage();
    await page.goto(url);
    return page;
  };
}

/** A link that signs in as the admin and leads to `route`. */
export async function adminLink(server: TestServer, route = "/"): Promise<string> {
  const { signInLinkCreate } = await server.admin.query("mutation { signInLinkCreate { url } }");
  return `${signInLinkCreate.url}&to=${encodeURIComponent(route)}`;
}

/** Waits until the page has its heading and nothing on it is still loading. */
export async function loaded(page: Page): Promise<void> {
  await page.waitForFunction(() => document.querySelector("h1") && !document.querySelector("[aria-busy=true]"));
}

/** No violation of WCAG 2.2 AA, a table behind every chart, and no sideways scrolling: as it is, and 360 pixels wide. */
export async function expectAccessible(page: Page): Promise<void> {
  await loaded(page);
  if (!(await page.evaluate(() => "axe" in window))) await page.evaluate(axe.source);
  const size = page.viewportSize()!;
  for (const viewport of [{ width: 360, height: 740 }, size]) {
    await page.setViewportSize(viewport);
    const faults = await page.evaluate(async (tags) => {
      await new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(resolve)));
      const { violations } = await (window as unknown as { axe: typeof axe }).axe.run({
        runOnly: tags,
        resultTypes: ["violations"],
      });
      const { scrollWidth, clientWidth } = document.documentElement;
      return [
        ...violations.flatMap(({ id, nodes }) =>
          nodes.map(({ html, failureSummary }) => `${id}: ${html} ${failureSummary}`),
        ),
        ...[...document.querySelectorAll(".chart")]
          .filter((chart) => !chart.closest("figure")?.querySelector("details"))
          .map(() => "a chart has no table"),
        ...(scrollWidth > clientWidth ? [`the page is ${scrollWidth} pixels wide`] : []),
      ];
    }, WCAG_22_AA);
    expect(faults, `${page.url()} at ${viewport.width} pixels`).toEqual([]);
  }
}
