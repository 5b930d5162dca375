import type { Frame } from "playwright-core";

export const BLOCK_THIRD_PARTY_COOKIES = ["--test-third-party-cookie-phaseout"];

/** Whether the browser lets a page set a cookie that is not partitioned. */
export function takesPlainCookies(frame: Frame): Promise<boolean> {
  return frame.evaluate(() => {
    document.cookie = "probe=1; SameSite=None; Secure";
    return document.cookie.includes("probe=1");
  });
}
