import "./styles/index.css";
import { StrictMode } from "react";
import { createRoot } from "react-dom/client";
import { openSession } from "./api/sign-in";
import { framed } from "./api/storage";
import { App } from "./app/app";

void openSession();
// Canvas grows its frame to fit, which spares a second scroll bar. Moodle ignores this.
if (framed) {
  new ResizeObserver(() => {
    parent.postMessage({ subject: "lti.frameResize", height: Math.max(document.body.offsetHeight, 640) }, "*");
  }).observe(document.body);
}
createRoot(document.getElementById("root")!).render(
  <StrictMode>
    <App />
  </StrictMode>,
);
