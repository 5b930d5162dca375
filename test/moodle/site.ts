import type { Browser, Page } from "playwright-core";
import { setting } from "./setting.js";

export const MOODLE_URL = setting("MOODLE_URL", "the address of a disposable Moodle").replace(/\/$/, "");
export const ADMIN = {
  username: process.env.MOODLE_USERNAME ?? "admin",
  password: setting("MOODLE_PASSWORD", "its admin's password"),
};

export interface Account {
  username: string;
  password: string;
}

export async function signIn(browser: Browser, { username, password }: Account): Promise<Page> {
  const page = await (
    await browser.newContext({ viewport: { width: 1400, height: 1000 }, reducedMotion: "reduce" })
  ).newPage();
  page.setDefaultTimeout(90_000);
  // A new account is shown tours, which cover the page.
  const tour = page.locator("[data-flexitour=container] [data-role=end]").first();
  await page.addLocatorHandler(tour, () => tour.click());
  await visit(page, "/login/index.php");
  await page.locator("#username").fill(username);
  await page.locator("#password").fill(password);
  await page.locator("#loginbtn").click();
  await page.locator("#user-menu-toggle").waitFor();
  return page;
}

/** Moodle's buttons do nothing until its scripts have run. */
export async function ready(page: Page): Promise<void> {
  await page.waitForFunction("document.readyState === 'complete' && window.M?.util?.pending_js?.length === 0");
}

export async function visit(page: Page, path: string): Promise<void> {
  await page.goto(MOODLE_URL + path);
  await ready(page);
}

/** Sets fields by name, whether or not their part of the form is unfolded, and submits it. */
export async function submitForm(page: Page, button: string, fields: Record<string, string>): Promise<void> {
  await page.locator(button).evaluate((element: HTMLInputElement, values) => {
    for (const [name, value] of Object.entries(values))
      (element.form!.elements.namedItem(name) as HTMLInputElement).value = value;
  }, fields);
  await Promise.all([page.waitForEvent("load"), page.locator(button).click()]);
  await ready(page);
}

/** Returns its id. */
export async function createCourse(admin: Page, name: string): Promise<string> {
  await visit(admin, "/course/edit.php?category=1");
  await submitForm(admin, "#id_saveanddisplay", { fullname: name, shortname: name });
  return new URL(admin.url()).searchParams.get("id")!;
}

export async function createAccount(admin: Page, username: string): Promise<Account> {
  const password = `Aa1!${crypto.randomUUID()}`;
  await visit(admin, "/user/editadvanced.php?id=-1");
  const names = { firstname: "Test", lastname: username, email: `${username}@example.invalid` };
  await submitForm(admin, "#id_submitbutton", { username, newpassword: password, ...names });
  return { username, password };
}

export async function enrol(
  admin: Page,
  courseId: string,
  { username }: Account,
  role: "Teacher" | "Student",
): Promise<void> {
  await visit(admin, `/enrol/instances.php?id=${courseId}`);
  await admin.goto((await admin.locator("a[href*='enrol/manual/manage.php']").first().getAttribute("href"))!);
  await ready(admin);
  await admin
    .locator("#addselect")
    .selectOption((await admin.locator("#addselect option", { hasText: username }).getAttribute("value"))!);
  await admin.locator("#menuroleid").selectOption({ label: role });
  await submitForm(admin, "#add", {});
}
