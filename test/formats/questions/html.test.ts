import { describe, expect, it } from "vitest";
import type { Image } from "../../../src/domain/dataset.js";
import { richText } from "../../../src/formats/html/rich-text.js";
import { PNG } from "./support.js";

describe("HTML to text", () => {
  it.each([
    ["<p>One\n  two</p><p>three<br>four</p>", "One two\n\nthree\nfour"],
    ["x<sup>2</sup> + H<sub>2</sub>O, 10<sup>-3</sup>, e<sup>ix</sup>, 1<sup>st</sup>", "x² + H₂O, 10⁻³, e^(ix), 1st"],
    ['<ol start="3"><li>a</li><li>b</li></ol><ul><li>c</li></ul>', "3. a\n4. b\n\n- c"],
    ["<table><tr><th>n</th><th>p</th></tr><tr><td>1</td><td>0.5</td></tr></table>", "n | p\n1 | 0.5"],
    ["<p>Run:</p><pre>if x:\n    y()</pre>", "Run:\n\nif x:\n    y()"],
    ['<span lang="en" class="multilang">Mean</span> <span lang="de" class="multilang">Mittel</span>?', "Mean ?"],
    ["<p>\\(n &gt; 1\\)&nbsp;</p>", "\\(n > 1\\)"],
  ])("reads %j", (html, text) => expect(richText(html).text).toBe(text));

  it("keeps no HTML where the text says it all", () => {
    expect(richText('<div><p dir="ltr" style="text-align: left;"><span>Plain</span></p></div>')).toEqual({
      text: "Plain",
      html: null,
    });
  });

  it("keeps the underline that a question refers to", () => {
    expect(richText('<span style="text-decoration: underline; position: fixed">this</span>').html).toBe(
      '<span style="text-decoration:underline">this</span>',
    );
  });

  it.each([
    [
      '<img class="equation_image" src="/equation_images/x" data-equation-content="\\frac{1}{2}"><span class="hidden-readable"><math><mn>1</mn></math></span>',
      "\\frac{1}{2}",
    ],
    ['<img src="https://canvas.invalid/equation_images/x%255E2?scale=1">', "x^2"],
    ['<script type="math/tex">a<b</script>', "a<b"],
    [
      "<math><mfrac><msup><mi>x</mi><mn>2</mn></msup><msqrt><mi>n</mi></msqrt></mfrac></math>",
      "\\frac{x^{2}}{\\sqrt{n}}",
    ],
    [
      '<math><semantics><mi>α</mi><annotation encoding="application/x-tex">\\alpha</annotation></semantics></math>',
      "\\alpha",
    ],
  ])("keeps the formula in %j as TeX", (html, tex) =>
    expect(richText(html)).toEqual({ text: `\\(${tex}\\)`, html: null }),
  );
});

describe("sanitising", () => {
  it.each([
    "<script>bad()</script>",
    '<b onclick="bad()">x</b>',
    '<a href=" jAvascript:bad()">x</a>',
    '<img src="https://bad.invalid/x.png" onerror="bad()">',
    '<img src="//bad.invalid/x.png" srcset="https://bad.invalid/y.png 2x">',
    `<img src="itemwise-image:${"0".repeat(64)}" srcset="https://bad.invalid/y.png">`,
    '<p style="background:url(https://bad.invalid/x);color:url(//bad.invalid)">x</p>',
    '<table background="https://bad.invalid/x"><tr><td>x</td></tr></table>',
    '<link rel="stylesheet" href="https://bad.invalid/x"><style>@import "//bad.invalid"</style>',
    '<meta http-equiv="refresh" content="0;url=https://bad.invalid"><base href="https://bad.invalid">',
    '<iframe src="https://bad.invalid"></iframe><object data="//bad.invalid"></object><video poster="//bad.invalid"></video>',
    '<svg><image href="https://bad.invalid/x"/><script>bad()</script></svg>',
    '<form action="https://bad.invalid"><input type="image" src="//bad.invalid"></form>',
    '<a href="https://example.invalid" ping="https://bad.invalid">x</a>',
  ])("leaves nothing of %j that runs or is requested", (html) => {
    expect(JSON.stringify(richText(`<em>Q</em>${html}`))).not.toContain("bad");
  });

  it("stores an inline image by its content, and only a real image", () => {
    const kept: Image[] = [];
    const fake = Buffer.from("<html><script>1</script>").toString("base64");
    const source = `<img src="data:image/gif;base64,${PNG.toString("base64")}"><img src="data:image/png;base64,${fake}">`;
    const { html } = richText(source, { keep: (image) => kept.push(image) });
    expect(kept.map((image) => image.mediaType)).toEqual(["image/png"]);
    expect(html).toBe(`<img src="itemwise-image:${kept[0].hash}" />[image]`);
  });

  it("names a remote image, so that questions which differ only in it stay apart", () => {
    expect(richText('<img src="https://example.invalid/cell%201.png?token=secret">').text).toBe("[cell 1.png]");
  });

  it("refuses endless nesting", () => expect(() => richText("<b>".repeat(100_000))).toThrow("256 levels"));
});
