import { escapeMarkup, isElement, withoutControls, type Element } from "./element.js";

/** Moodle needs `cdata`: its parser drops a space that stands between two escaped characters. */
export function writeXml(root: Element, { cdata = false } = {}): Uint8Array {
  const lines = ['<?xml version="1.0" encoding="UTF-8"?>'];
  const escape = (text: string): string => escapeMarkup(withoutControls(text));
  const content = (text: string): string =>
    cdata && /[&<>"]/.test(text)
      ? `<![CDATA[${withoutControls(text).replaceAll("]]>", "]]]]><![CDATA[>")}]]>`
      : escape(text);
  function write({ name, attributes, children }: Element, indent: string): void {
    const start = Object.entries(attributes).reduce((tag, [key, text]) => `${tag} ${key}="${escape(text)}"`, name);
    if (!children.some(isElement)) return void lines.push(`${indent}<${start}>${content(children.join(""))}</${name}>`);
    lines.push(`${indent}<${start}>`);
    for (const child of children) if (isElement(child)) write(child, `${indent}  `);
    lines.push(`${indent}</${name}>`);
  }
  write(root, "");
  return Buffer.from(`${lines.join("\n")}\n`);
}
