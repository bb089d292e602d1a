// Bundles CodeMirror for the studio, with the licence of every package that ends up in the bundle.
// Run: npm ci --prefix tools/editor && npm run build --prefix tools/editor
import { readFileSync, writeFileSync } from "node:fs";
import { build } from "esbuild";

const vendor = "../../interpreter/rulerun/studio/vendor";

const { metafile } = await build({
  entryPoints: ["exports.js"],
  outfile: `${vendor}/codemirror.min.js`,
  banner: { js: "// CodeMirror, bundled by tools/editor. Its licences are in LICENSES.txt." },
  bundle: true,
  format: "esm",
  minify: true,
  metafile: true,
});

const folders = Object.keys(metafile.inputs).map((path) =>
  path.match(/^node_modules\/(@[^/]+\/)?[^/]+/)?.at(0),
);
const licences = [...new Set(folders.filter(Boolean))].sort().map((folder) => {
  const { name, version } = JSON.parse(readFileSync(`${folder}/package.json`, "utf8"));
  return `${name} ${version}\n\n${readFileSync(`${folder}/LICENSE`, "utf8").trim()}\n`;
});
writeFileSync(`${vendor}/LICENSES.txt`, licences.join(`\n${"-".repeat(80)}\n\n`));
