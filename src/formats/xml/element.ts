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
  for (const name of path.split("/")) {
    const next: Element[] = [];
    for (const { children } of found) {
      for (const child of children) if (isElement(child) && child.name === name) next.push(child);
    }
    found = next;
  }
  return found;
}

export function first(parent: Element | undefined, path: string): Element | undefined {
  return all(parent, path)[0];
}

/** The elements of this name at any depth, in document order, without looking inside those found. */
export function descendants(parent: Element | undefined, name: string): Element[] {
  return (parent?.children ?? [])
    .filter(isElement)
    .flatMap((child) => (child.name === name ? [child] : descendants(child, name)));
}

export function textOf(node: Node | undefined): string {
  return typeof node === "string" ? node : (node?.children.map(textOf).join("") ?? "");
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
