export const PAIR_SEPARATOR = "\u001e";

/** Two texts as the one string that `Inference` queues and caches, for a model that classifies pairs. */
export function textPair(first: string, second: string): string {
  return [first, second].map((text) => text.replaceAll(PAIR_SEPARATOR, " ")).join(PAIR_SEPARATOR);
}
