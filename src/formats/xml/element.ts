/** An element of XML or HTML. XML names have no namespace prefix. */
export interface Element {
  name: string;
  attributes: Record<string, string>;
  children: Node[];
  /** Where it starts in an XML file, from 1. */
  line?: number;
}

export type Node = Element | string;

export function element(name: string, attributes: Record<string, string> = {}, ...children: Node[]): Element {
  return { name, attributes, children };
}

export function isElement(node: Node): node is Element {
  return typeof node !== "string";
}

/** The elements at a path of child names, such as "answers/answer". */
export function all(parent: Element | undefined, path: string): Element[] {
  let found = parent ? [parent] : [];
  for (const name of path.includes("/") ? path.split("/") : [path]) {
    const next: Element[] = [];
    for (const { children } of found) {
      for (const child of children) if (isElement(child) && child.name === name) next.push(child);
    }
    found = next;
  }
  return found;
}

export function first(parent: Element | undefined, path: string): Element | undefined {
  if (path.includes("/")) return all(parent, path)[0];
  return parent?.children.find((child): child is Element => isElement(child) && child.name === path);
}

/** The elements of this name at any depth, in document order, without looking inside those found. */
export function descendants(parent: Element | undefined, name: string, found: Element[] = []): Element[] {
  for (const child of parent?.children ?? []) {
    if (!isElement(child)) continue;
    if (child.name === name) found.push(child);
    else descendants(child, name, found);
  }
  return found;
}

export function textOf(node: Node | undefined): string {
  if (typeof node !== "object") return node ?? "";
  return node.children.length === 1 ? textOf(node.children[0]) : node.children.map(textOf).join("");
}

/** The trimmed text at a path; empty where there is none. */
export function value(parent: Element | undefined, path: string): string {
  return textOf(first(parent, path)).trim();
}

const ESCAPES: Record<string, string> = { "&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;" };

/** Safe as text or as a double-quoted attribute, in XML and in HTML. */
export function escapeMarkup(text: string): string {
  return text.replace(/[&<>"]/g, (character) => ESCAPES[character]);
}

/** Word processors leave these in pasted text, and XML cannot hold them. */
export function withoutControls(text: string): string {
  // eslint-disable-next-line no-control-regex
  return text.replace(/[\0-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]/g, " ");
}
