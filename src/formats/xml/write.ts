import { escapeMarkup, isElement, withoutControls, type Element } from "./element.js";

export function writeXml(root: Element): Uint8Array {
  const lines = ['<?xml version="1.0" encoding="UTF-8"?>'];
  const escape = (text: string): string => escapeMarkup(withoutControls(text));
  function write({ name, attributes, children }: Element, indent: string): void {
    const start = Object.entries(attributes).reduce((tag, [key, text]) => `${tag} ${key}="${escape(text)}"`, name);
    if (!children.some(isElement)) return void lines.push(`${indent}<${start}>${escape(children.join(""))}</${name}>`);
    lines.push(`${indent}<${start}>`);
    for (const child of children) if (isElement(child)) write(child, `${indent}  `);
    lines.push(`${indent}</${name}>`);
  }
  write(root, "");
  return Buffer.from(`${lines.join("\n")}\n`);
}
