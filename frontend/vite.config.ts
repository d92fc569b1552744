import react from "@vitejs/plugin-react";
import { defineConfig } from "vite";

export default defineConfig({
  base: "/static/",
  plugins: [react()],
  worker: { format: "es" },
  build: {
    outDir: "../gazemark/web",
    emptyOutDir: true,
    // An inlined font or worklet would need `data:` in the content security policy.
    assetsInlineLimit: 0,
    // Cornerstone and vtk.js are one large chunk, which only pages with images load.
    chunkSizeWarningLimit: 3500,
    reportCompressedSize: false,
  },
});
