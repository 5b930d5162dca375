import { descendants, isElement, textOf, type Element } from "../xml/element.js";

const ACCENTS = new Map(
  Object.entries({ "¯": "overline", "‾": "overline", _: "overline", "^": "hat", "→": "vec", "~": "tilde", "˙": "dot" }),
);
const FUNCTIONS = /^(arc)?(sin|cos|tan)h?$|^(cot|sec|csc|log|ln|exp|lim|min|max|det|gcd)$/;

/** The author's own TeX where the formula carries it. Symbols stay Unicode, which MathJax reads. */
export function mathmlToTex(math: Element): string {
  const source = descendants(math, "annotation").find(({ attributes }) => /tex/i.test(attributes.encoding ?? ""));
  return (source ? textOf(source) : tex(math)).trim();
}

function tex(node: Element): string {
  const parts = node.children.filter(isElement).map(tex);
  const [a = "", b = "", c = ""] = parts;
  const base = [...a].length === 1 || /^\\\w+ $/.test(a) ? a : `{${a}}`;
  const token = (): string =>
    textOf(node)
      .trim()
      .replace(/[\u2061-\u2064]/g, "")
      .replace(/[\\{}%#&$]/g, (character) => (character === "\\" ? "\\backslash " : `\\${character}`));
  switch (node.name.replace(/^.*:/, "")) {
    case "mi":
    case "mo":
      if (FUNCTIONS.test(token())) return `\\${token()} `;
      return /^\p{L}{2,}$/u.test(token()) ? `\\mathrm{${token()}}` : token();
    case "mn":
      return token();
    case "mtext":
    case "ms":
      return `\\text{${token()}}`;
    case "mspace":
      return "\\ ";
    case "mfrac":
      return parseFloat(node.attributes.linethickness) === 0 ? `{${a} \\atop ${b}}` : `\\frac{${a}}{${b}}`;
    case "msqrt":
      return `\\sqrt{${parts.join("")}}`;
    case "mroot":
      return `\\sqrt[${b}]{${a}}`;
    case "msup":
      return `${base}^{${b}}`;
    case "msub":
    case "munder":
      return `${base}_{${b}}`;
    case "msubsup":
    case "munderover":
      return `${base}_{${b}}^{${c}}`;
    case "mover":
      return ACCENTS.has(b) ? `\\${ACCENTS.get(b)}{${a}}` : `\\overset{${b}}{${a}}`;
    case "mfenced": {
      const { open = "(", close = ")", separators = "," } = node.attributes;
      const fence = (mark: string): string => mark.replace(/[{}]/, "\\$&") || ".";
      return `\\left${fence(open)}${parts.join(separators.charAt(0))}\\right${fence(close)}`;
    }
    case "mtable":
      return `\\begin{matrix}${parts.join(" \\\\ ")}\\end{matrix}`;
    case "mtr":
      return parts.join(" & ");
    case "annotation":
    case "annotation-xml":
    case "mphantom":
      return "";
    default:
      return parts.length > 0 ? parts.join("") : token();
  }
}
