// Writes dist/extension/HOST: all of an extension but the core, its mirror, the licences and the bundle,
// which `edge-compose pack --extension` adds.
import { cp, readFile, rm, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

import { build } from "esbuild";

import { manifestsOf } from "./manifests.mjs";

const here = dirname(fileURLToPath(import.meta.url));
const dist = join(here, "../dist");

/** Emscripten writes these two scripts, so src has only their types. */
const emscripten = {
  name: "emscripten",
  setup: (builder) =>
    builder.onResolve({ filter: /\/(core|mirror)\.js$/ }, ({ path }) => ({
      path: join(dist, path.split("/").at(-1)),
    })),
};

const { version } = JSON.parse(await readFile(join(here, "../package.json"), "utf8"));
await rm(join(dist, "extension"), { recursive: true, force: true });

for (const [host, manifest] of Object.entries(manifestsOf(version))) {
  const outdir = join(dist, "extension", host);
  const kind = host === "thunderbird" ? host : "browser";
  const pages = ["options", "welcome", ...(manifest.action ? ["popup"] : [])];
  await build({
    absWorkingDir: here,
    entryPoints: {
      background: `background/${host}.ts`,
      content: `content/${kind}.ts`,
      worker: "engine/worker.ts",
      style: "pages/style.css",
      ...Object.fromEntries(pages.map((page) => [page, `pages/${page}.ts`])),
    },
    outdir,
    bundle: true,
    target: "es2022",
    define: { "import.meta.url": '""' }, // the modules are given their bytes
    plugins: [emscripten],
  });
  for (const page of pages)
    await cp(join(here, `pages/${page}.html`), join(outdir, `${page}.html`));
  await cp(join(here, "icons"), outdir, { recursive: true });
  await writeFile(join(outdir, "manifest.json"), `${JSON.stringify(manifest, null, 2)}\n`);
}
