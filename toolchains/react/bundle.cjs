// Bundles program.jsx as bundle.js, and writes what it found to built.json.
const fs = require("node:fs");
const path = require("node:path");
const esbuild = require("esbuild");
const { TraceMap, eachMapping } = require("@jridgewell/trace-mapping");

const PROGRAM = "program.jsx";
const PACKAGES = ["react", "react-dom", "react-router", "react-router-dom", "prop-types"];

const source = fs.readFileSync(PROGRAM, "utf8");
const code = source.replace(/^\s*\/\/.*|\/\*[^]*?\*\//gm, "");
const mountsItself = /\b(createRoot|hydrateRoot|ReactDOM\.render)\s*\(|^render\s*\(/m.test(code);
const lacksRouter = /["']react-router/.test(code) && !/<\w*Router(Provider)?\b/.test(code);

const NOTHING = { path: "nothing", namespace: "nothing" };
// The bundle is still made, since tests need no styles.
const UNSTYLED = "unstyled";
const problem = (text) => [{ text }];

function resolveForProgram({ path: wanted, resolveDir }) {
  const isFile = /^[./]/.test(wanted);
  if (
    isFile
      ? fs.existsSync(path.resolve(resolveDir, wanted))
      : PACKAGES.includes(wanted.split("/")[0])
  ) {
    return undefined;
  }
  if (/\.(css|scss|less)$/.test(wanted)) {
    const text = `There is no ${wanted}. Use a <style> element.`;
    return { ...NOTHING, warnings: [{ text, detail: UNSTYLED }] };
  }
  const why = isFile
    ? `There is no file ${wanted}. The program must be one module.`
    : `The package ${wanted} is not installed. There are only ${PACKAGES.join(", ")}.`;
  return { errors: problem(why) };
}

const imports = {
  name: "imports",
  setup(build) {
    build.onResolve({ filter: /^program$/ }, () => ({ path: path.resolve(PROGRAM) }));
    build.onResolve({ filter: /^router-if-wanted$/ }, ({ kind, resolveDir }) =>
      lacksRouter ? build.resolve("react-router-dom", { kind, resolveDir }) : NOTHING,
    );
    build.onResolve({ filter: /./ }, (request) =>
      path.basename(request.importer) === PROGRAM ? resolveForProgram(request) : undefined,
    );
    build.onLoad({ filter: /./, namespace: "nothing" }, () => ({
      contents: "module.exports = {}",
    }));
  },
};

const isOurs = ({ location }) => location?.file === PROGRAM;

const describe = (severity) => (found) => ({
  severity: found.detail === UNSTYLED ? "error" : severity,
  message: found.text.replace(/ in "[^"]*node_modules\/([^/]+)[^"]*"/, ' in "$1"'),
  line: isOurs(found) ? found.location.line : null,
});

/** [line, column, program's line or 0] for each place in the bundle at which that changes. */
function origins() {
  const stretches = [];
  eachMapping(new TraceMap(fs.readFileSync("bundle.js.map", "utf8")), (each) => {
    const origin = each.source === PROGRAM ? each.originalLine : 0;
    if (origin !== stretches.at(-1)?.[2]) {
      stretches.push([each.generatedLine - 1, each.generatedColumn, origin]);
    }
  });
  return stretches;
}

esbuild
  .build({
    entryPoints: [path.join(__dirname, "mount.js")],
    outfile: "bundle.js",
    bundle: true,
    format: "esm",
    jsx: "automatic",
    loader: { ".csv": "text", ".tsv": "text", ".svg": "dataurl", ".png": "dataurl" },
    define: { MOUNTS_ITSELF: String(mountsItself), "process.env": '{"NODE_ENV":"development"}' },
    nodePaths: [process.env.NODE_PATH],
    // Otherwise it lists every folder above these files, which the sandbox may not allow.
    preserveSymlinks: true,
    tsconfigRaw: "{}",
    sourcemap: "external",
    sourcesContent: false,
    logLevel: "silent",
    plugins: [imports],
  })
  .then(
    ({ warnings }) => ({
      diagnostics: warnings.filter(isOurs).map(describe("warning")),
      origins: origins(),
    }),
    (failure) => {
      if (!failure.errors) throw failure;
      return { diagnostics: failure.errors.map(describe("error")) };
    },
  )
  .then((built) => fs.writeFileSync("built.json", JSON.stringify(built)));
