import { gzipSync } from "node:zlib";
import { describe, expect, it } from "vitest";
import { contents, fixture, read, tarGz, unpack, zip } from "./support.js";

const essay = (text: string): string =>
  `<quiz><question type="essay"><questiontext><text>${text}</text></questiontext></question></quiz>`;

/** A zip whose directory claims this unpacked size for its first file. */
function claiming(size: number, text: string): Buffer {
  const bytes = Buffer.from(zip({ "quiz.xml": text, "imsmanifest.xml": "<manifest/>" }));
  bytes.writeUInt32LE(size, bytes.indexOf("PK\x01\x02", 0, "latin1") + 24);
  return bytes;
}

describe("XML", () => {
  it("never expands an entity", async () => {
    const declared = `<?xml version="1.0"?>\n<!DOCTYPE quiz [<!ENTITY a "aaaa"><!ENTITY b "&a;&a;">]>\n${essay("&b;")}`;
    await expect(read(declared, "bank.xml")).rejects.toThrow("bank.xml, line 2: it declares XML entities");
  });

  it("refuses deep nesting", async () => {
    await expect(read(essay("<a>".repeat(50_000)))).rejects.toThrow("limit of 100 levels of nesting");
    await expect(read(essay("&lt;b>".repeat(50_000)), "bank.xml")).rejects.toThrow(
      "bank.xml, line 1: its HTML is over the limit",
    );
  });

  it("names the line where a file was cut short", async () => {
    const lines = fixture("questions.moodle.xml").toString().split("\n");
    await expect(read(lines.slice(0, 300).join("\n"), "bank.xml")).rejects.toThrow(
      "bank.xml, line 300: the XML is damaged or cut short",
    );
  });

  it("forgives a blank first line and a word processor's control characters", async () => {
    expect(await contents(`\n<?xml version="1.0"?>${essay("One\vtwo")}`)).toMatchObject([{ text: "One two" }]);
  });
});

it("refuses a question with endless options", async () => {
  await expect(read(`Which? {${"=a ~b ".repeat(600)}}`)).rejects.toThrow(
    "line 1: this is over the limit of 1000 options",
  );
});

describe("archives", () => {
  it("refuses a huge one before unpacking it", async () => {
    await expect(read(claiming(2 ** 31, "x"))).rejects.toThrow("500 MB once unpacked");
    const gzip = gzipSync("x");
    gzip.writeUInt32LE(2 ** 31, gzip.length - 4);
    await expect(read(gzip)).rejects.toThrow("500 MB once unpacked");
  });

  it("stops unpacking one that understates its size", async () => {
    await expect(read(claiming(10, " ".repeat(1e6)))).rejects.toThrow("damaged");
    const gzip = gzipSync(Buffer.alloc(1e6));
    gzip.writeUInt32LE(10, gzip.length - 4);
    await expect(read(gzip)).rejects.toThrow("damaged");
  });

  it("counts the elements of all a package's documents together", async () => {
    const document = `<questestinterop>${"<!---->".repeat(1_100_000)}</questestinterop>`;
    await expect(read(zip({ "imsmanifest.xml": "<manifest/>", "a.xml": document, "b.xml": document }))).rejects.toThrow(
      "b.xml: this is over the limit of 2,000,000 XML elements",
    );
  });

  it("says that a download was cut short", async () => {
    const backup = fixture("quiz-backup.teacher-no-users.mbz");
    await expect(read(backup.subarray(0, 5000), "quiz.mbz")).rejects.toThrow(/^quiz\.mbz: .*cut short/);
    await expect(read(zip(unpack(backup)).subarray(0, 5000), "quiz.mbz")).rejects.toThrow(/^quiz\.mbz: .*cut short/);
  });

  it("names the part that a backup lacks", async () => {
    const { "questions.xml": _, ...rest } = unpack(fixture("quiz-backup.teacher-no-users.mbz"));
    await expect(read(tarGz(rest))).rejects.toThrow("the backup lacks questions.xml");
  });
});
