import react from "@vitejs/plugin-react";
import { defineConfig } from "vite";

const server = `http://127.0.0.1:${process.env.PORT ?? 4000}`;

export default defineConfig({
  // Relative links let the app work under any path.
  base: "./",
  plugins: [react()],
  // The page's policy allows no font in a data: address.
  build: {
    outDir: "../dist/web",
    emptyOutDir: true,
    assetsInlineLimit: 0,
    chunkSizeWarningLimit: 800,
    license: { fileName: "licenses.md" },
  },
  server: { proxy: { "/graphql": { target: server, ws: true }, "/files": server } },
});
