import { fileURLToPath } from "node:url";
import express, { type RequestHandler } from "express";

const WEB_APP = fileURLToPath(new URL("../../dist/web", import.meta.url));
const PAGE_POLICY = [
  "default-src 'self'",
  "img-src 'self' data: blob:",
  "style-src 'self' 'unsafe-inline'",
  "object-src 'none'",
  "base-uri 'none'",
].join("; ");

/** The built web app. Its links are relative and its routes are in the fragment, so it works under any path. */
export function webRoute(): RequestHandler {
  return express.static(WEB_APP, {
    setHeaders(response, path) {
      if (path.endsWith(".html")) response.setHeader("Content-Security-Policy", PAGE_POLICY);
      // Vite puts a hash of the content in each asset's name.
      const asset = /[\\/]assets[\\/][^\\/]+$/.test(path);
      response.setHeader("Cache-Control", asset ? "public, max-age=31536000, immutable" : "no-cache");
    },
  });
}
