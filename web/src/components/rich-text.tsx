import { useLayoutEffect, useRef } from "react";

const FORMULA = /\\\(|\\\[|\$\$/;

interface RichTextProps {
  text: string;
  /** Only ever a field that the API says is sanitised. The page's policy forbids inline scripts besides. */
  html?: string | null;
  language?: string | null;
  className?: string;
}

/** A stem or an option, with its images and formulas. */
export function RichText({ text, html, language, className = "" }: RichTextProps) {
  const element = useRef<HTMLDivElement>(null);
  // React is kept out of the children, since typesetting replaces them.
  useLayoutEffect(() => {
    const target = element.current!;
    if (html) target.innerHTML = html;
    else target.textContent = text;
    for (const image of target.querySelectorAll("img:not([alt])")) image.setAttribute("alt", "");
    // A link must not take the frame away from the app.
    for (const link of target.querySelectorAll("a")) link.target = "_blank";
    if (FORMULA.test(html ?? text)) void import("./formulas").then(({ typeset }) => typeset(target));
  }, [text, html]);
  return <div ref={element} className={`rich ${html ? "" : "plain-text"} ${className}`} lang={language ?? undefined} />;
}
