// Bundles the page into the folder given, as C++ string literals for page.cpp to include.
import { mkdirSync, writeFileSync } from "node:fs";
import process from "node:process";
import { buildSync } from "esbuild";

const folder = process.argv[2];
const { outputFiles } = buildSync({
  entryPoints: { app: "src/main.tsx" },
  outdir: folder,
  bundle: true,
  minify: true,
  write: false,
  target: ["chrome100", "firefox100", "safari15.4"],
});
mkdirSync(folder, { recursive: true });
for (const { path, text } of outputFiles) {
  // A saved debrief holds both files inline, where these would end or derail the element.
  if (/<\/(script|style)|<!--|\)davit"/i.test(text)) throw new Error(`${path} cannot be inlined`);
  writeFileSync(`${path}.inc`, `R"davit(${text})davit"\n`);
}
