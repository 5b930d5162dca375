import { afterAll, beforeAll, beforeEach, describe, expect, it } from "vitest";
import { downloadElsewhere, mayRequest } from "../../src/lms/canvas/file-host.js";
import { TestCanvas } from "./support/canvas.js";

describe("which addresses a file may come from", () => {
  const [PUBLIC, PRIVATE, LOOPBACK] = ["93.184.215.14", "10.1.2.3", "127.0.0.1"];
  const allowed = (protocol: string, ...canvas: string[]) =>
    [PUBLIC, PRIVATE, "fd00::1", LOOPBACK, "::ffff:127.0.0.1", "169.254.0.1", "fe80::1", "0.0.0.0", "224.0.0.1"].filter(
      (address) => mayRequest(protocol, address, canvas),
    );

  it("is a public one, or one of the kind that all of Canvas's are", () => {
    expect(allowed("https:", PUBLIC)).toEqual([PUBLIC]);
    expect(allowed("https:", PRIVATE)).toEqual([PUBLIC, PRIVATE, "fd00::1"]);
    expect(allowed("https:", PUBLIC, PRIVATE)).toEqual([PUBLIC]);
    expect(allowed("https:", "169.254.0.2")).toEqual([PUBLIC]);
  });

  it("needs HTTPS off loopback", () => {
    expect(allowed("http:", PRIVATE)).toEqual([]);
    expect(allowed("http:", LOOPBACK, "::1")).toEqual([LOOPBACK, "::ffff:127.0.0.1"]);
  });
});

describe("a download from a file host", () => {
  let store: TestCanvas;
  /** Canvas's address is only classified here, never requested. */
  const from = (address: string, canvas = store.url) => downloadElsewhere(new URL(address), new URL(canvas));
  const file = () => `${store.url}/files/1/download`;
  beforeAll(async () => void (store = await TestCanvas.start()));
  beforeEach(() => store.reset());
  afterAll(() => store.stop());

  it("reaches a host by its name", async () => {
    expect(String(await from(file().replace("127.0.0.1", "localhost")))).toBe(store.report);
  });

  it("requests nothing on this machine for a Canvas that is elsewhere, nor with a password", async () => {
    for (const address of [file(), file().replace("127.0.0.1", "localhost")]) {
      await expect(from(address, "https://192.0.2.1")).rejects.toThrow("does not use HTTPS");
      await expect(from(address.replace("http:", "https:"), "https://192.0.2.1")).rejects.toThrow("neither a public");
    }
    await expect(from(file().replace("//", "//name:word@"))).rejects.toThrow("with a password");
    expect(store.requests).toEqual([]);
  });

  it("checks each redirect, and gives up on those that never end", async () => {
    store.fault = (_, response) => (response.redirect("data:text/csv,a"), true);
    await expect(from(file())).rejects.toThrow("does not use HTTPS");
    store.reset();
    store.fault = (_, response) => (response.redirect("/again"), true);
    await expect(from(file())).rejects.toThrow("answered 302 with no file");
    expect(store.requests).toHaveLength(6);
  });

  it("takes neither an empty reply nor a broken connection for a file", async () => {
    store.fault = (_, response) => Boolean(response.end());
    await expect(from(file())).rejects.toThrow("answered 200 with no file");
    store.fault = (_, response) => Boolean(response.destroy());
    await expect(from(file())).rejects.toMatchObject({ code: "LMS_FILE_HOST" });
  });
});
