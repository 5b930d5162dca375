/** The name of an XML document's root element, without parsing it. Null for other text. */
export function rootName(text: string | null): string | null {
  const start = text?.slice(0, 20_000).trimStart();
  if (!start?.startsWith("<")) return null;
  return /<(?:[\w.-]+:)?([A-Za-z_][\w.-]*)[\s/>]/.exec(start.replace(/<!--[^]*?(-->|$)/g, ""))?.[1] ?? null;
}
