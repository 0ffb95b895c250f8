import { defineConfig } from "vite";

export default defineConfig({
  logLevel: "warn",
  build: {
    emptyOutDir: true,
    assetsInlineLimit: 0,
    chunkSizeWarningLimit: 2000,
    license: { fileName: "licenses.txt" },
  },
});
