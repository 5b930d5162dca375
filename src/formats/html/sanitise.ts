import sanitizeHtml from "sanitize-html";

const COLOUR = [/^(#[0-9a-f]{3,8}|[a-z]+|rgba?\([\d\s.,%]+\))$/i];
const KEYWORDS = [/^[a-z\d -]+$/i];

/** Nothing here can run, take input, or make a browser request an address. */
const POLICY: sanitizeHtml.IOptions = {
  allowedTags: [
    ..."p div br hr blockquote pre h1 h2 h3 h4 h5 h6 ul ol li dl dt dd figure figcaption img".split(" "),
    ..."table caption thead tbody tfoot tr th td".split(" "),
    ..."a span b strong i em u s strike del ins mark small sub sup code kbd samp var q cite ruby rt rp".split(" "),
  ],
  allowedAttributes: {
    "*": ["lang", "dir", "style"],
    a: ["href", "rel"],
    img: ["src", "alt", "width", "height"],
    ol: ["start", "type"],
    td: ["colspan", "rowspan"],
    th: ["colspan", "rowspan", "scope"],
  },
  allowedClasses: { span: ["multilang"] },
  // Questions refer to these: "the underlined word", "the red line".
  allowedStyles: {
    "*": {
      color: COLOUR,
      "background-color": COLOUR,
      "font-weight": KEYWORDS,
      "font-style": KEYWORDS,
      "text-decoration": KEYWORDS,
      "text-align": [/^(center|right)$/],
      "list-style-type": KEYWORDS,
    },
  },
  allowedSchemes: ["http", "https", "mailto"],
  allowedSchemesByTag: { img: ["itemwise-image"] },
  allowProtocolRelative: false,
};

export function sanitise(html: string): string {
  return sanitizeHtml(html, POLICY);
}
