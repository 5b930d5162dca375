import { CircleCheck } from "lucide-react";
import { Store, useStore } from "../api/store";

const SHOWN_MS = 6000;
const message = new Store<string | null>(null);
let timer: number | undefined;

/** Says briefly, and to screen readers too, that something worked. */
export function toast(text: string): void {
  message.set(text);
  clearTimeout(timer);
  timer = setTimeout(() => message.set(null), SHOWN_MS);
}

export function Toasts() {
  const text = useStore(message);
  return (
    <div className="toasts" role="status">
      {text && (
        <p>
          <CircleCheck /> {text}
        </p>
      )}
    </div>
  );
}
