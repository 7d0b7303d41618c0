// What a browser makes of an SVG: each tag that draws, by its place among all tags, with points along it.

/** @type {Map<string, DOMPoint[]>} */
const sampled = new Map();

/** @param {SVGGeometryElement} shape */
function along(shape) {
  const key = ["d", "points", "x", "y", "x1", "y1", "x2", "y2", "cx", "cy", "r", "rx", "ry", "width", "height"].map((name) => shape.getAttribute(name)).join();
  if (!sampled.has(key)) {
    const length = shape.getTotalLength();
    sampled.set(key, length ? Array.from({ length: 49 }, (_, step) => shape.getPointAtLength((length * step) / 48)) : []);
  }
  const matrix = shape.getScreenCTM() ?? undefined;
  return (sampled.get(key) ?? []).map((point) => DOMPoint.fromPoint(point).matrixTransform(matrix)).map(({ x, y }) => [x, y]);
}

/** @param {Element} tag */
function boundsOf(tag) {
  if (tag.localName !== "foreignObject") return [tag.getBoundingClientRect()];
  const walker = document.createTreeWalker(tag, NodeFilter.SHOW_TEXT);
  const found = [];
  while (walker.nextNode()) {
    const range = document.createRange();
    range.selectNode(walker.currentNode);
    if (range.toString().trim()) found.push(range.getBoundingClientRect());
  }
  return found;
}

/** @param {{ source: string, width: number, height: number }} given */
async function survey({ source, width, height }) {
  const root = /** @type {SVGSVGElement} */ (/** @type {unknown} */ (new DOMParser().parseFromString(source, "image/svg+xml").documentElement));
  if (!root.hasAttribute("viewBox")) root.setAttribute("viewBox", `0 0 ${root.width.baseVal.value} ${root.height.baseVal.value}`);
  root.style.cssText += `;position:fixed;left:0;top:0;max-width:none;max-height:none;width:${width}px;height:${height}px`;
  document.body.replaceChildren(root);
  await Promise.allSettled([...document.fonts].map((font) => font.load()));
  const tags = [root, ...root.querySelectorAll("*")].flatMap((tag, ordinal) => {
    const isShape = tag instanceof SVGGeometryElement;
    if (!(isShape || tag.matches("text, foreignObject, use, image")) || tag.closest("defs, marker, mask, clipPath, symbol, pattern")) return [];
    const [style, bounds] = [getComputedStyle(tag), boundsOf(tag).filter((each) => each.width || each.height)];
    const [filled, stroked] = ["fill", "stroke"].map((paint) => !/none|rgba.*, 0\)/.test(style.getPropertyValue(paint)) && style.getPropertyValue(`${paint}-opacity`) !== "0");
    if (!bounds.length || (isShape && !filled && !stroked)) return [];
    const box = [Math.min(...bounds.map((e) => e.left)), Math.min(...bounds.map((e) => e.top)), Math.max(...bounds.map((e) => e.right)), Math.max(...bounds.map((e) => e.bottom))];
    const points = isShape && (stroked || (tag.getAttribute("d") ?? "").length < 1500) ? along(tag) : [];
    return [{ ordinal, box, points, stroked, words: isShape ? "" : (tag.textContent ?? "").trim() }];
  });
  return { tags, scale: root.getScreenCTM()?.a };
}

Object.assign(globalThis, { survey });
