// The scene as parts: triangles in world space, with a linear colour at each vertex.

import { drop, warn } from "./diagnostics.mjs";

export function survey(three, stage, mostTriangles) {
  const root = stage.subject();
  if (!root) {
    warn("No mesh was added to a scene: call scene.add(mesh).", null);
    return { parts: [], facts: [] };
  }
  for (const line of stage.forgotten(root)) {
    drop("This mesh is never added to the scene, so the model lacks it.", line);
  }
  root.updateMatrixWorld(true);
  const { meshes, leftOut } = sort(three, root);
  const triangles = sum(meshes.map((mesh) => copies(mesh) * triangleCount(mesh.geometry)));
  if (triangles > mostTriangles) {
    const [count, limit] = [triangles, mostTriangles].map((n) => n.toLocaleString("en"));
    throw `The model has ${count} triangles, over the limit of ${limit}.`;
  }
  const names = groupBy(meshes, (mesh) => nameOf(mesh, stage.lines.get(mesh)));
  const parts = [...names].map(([name, alike]) => {
    const count = sum(alike.map(copies));
    return { name: count > 1 ? `${count} × ${name}` : name, ...arraysOf(three, alike) };
  });
  const facts = [`Meshes in the scene: ${tally(meshes, kindOf, copies) || "none"}.`];
  if (leftOut.length) facts.push(`Left out of the model: ${tally(leftOut, String, () => 1)}.`);
  if (meshes.some((mesh) => [mesh.material].flat().some((each) => each?.map))) {
    facts.push("Textures are not shown: a textured mesh has one plain colour.");
  }
  return { parts, facts };
}

function sort(three, root) {
  const [meshes, leftOut] = [[], []];
  const visit = (object, hidden) => {
    hidden ||= !object.visible;
    if (object.type.endsWith("Helper")) return leftOut.push("helper");
    if (object.isLine || object.isLineSegments2) leftOut.push("line");
    else if (object.isPoints) leftOut.push("set of points");
    else if (object.isSprite) leftOut.push("sprite");
    else if (object.isMesh && (hidden || !materialsOf(object).some(shows))) {
      leftOut.push("invisible mesh");
    } else if (object.isMesh && isBackdrop(three, object, root)) leftOut.push("sky");
    else if (object.isBatchedMesh) meshes.push(...unbatched(three, object));
    else if (object.isMesh) meshes.push(object);
    for (const child of object.children) {
      visit(child, hidden || (object.isLOD && child !== object.levels[0]?.object));
    }
  };
  visit(root, false);
  return { meshes, leftOut };
}

// A batch keeps all of its shapes in one geometry, and places ranges of that.
function* unbatched(three, batch) {
  for (const [copy, { active, visible, geometryIndex }] of batch._instanceInfo.entries()) {
    if (!(active && visible)) continue;
    const { attributes, index } = batch.geometry;
    const geometry = Object.assign(new three.BufferGeometry(), { attributes, index });
    const { start, count } = batch.getGeometryRangeAt(geometryIndex);
    geometry.setDrawRange(start, count);
    const mesh = Object.assign(new three.Mesh(geometry, batch.material), { name: batch.name });
    batch.getMatrixAt(copy, mesh.matrixWorld).premultiply(batch.matrixWorld);
    yield mesh;
  }
}

// Seen only from within, and around all else: from outside, it would hide the model.
function isBackdrop(three, mesh, root) {
  if (mesh.material.side !== three.BackSide) return false;
  const around = new three.Box3().setFromObject(mesh);
  const others = root.getObjectsByProperty("isMesh", true).filter((each) => each !== mesh);
  const within = (each) => around.containsBox(new three.Box3().setFromObject(each));
  return others.length > 0 && others.every(within);
}

function arraysOf(three, meshes) {
  const [points, colours, faces] = [[], [], []];
  const [point, matrix, colour] = [new three.Vector3(), new three.Matrix4(), new three.Color()];
  for (const mesh of meshes) {
    for (const { material, corners } of patchesOf(mesh)) {
      const used = [...new Set(corners)];
      const renumbered = new Map(used.map((vertex, place) => [vertex, place]));
      const painted = material.vertexColors && mesh.geometry.attributes.color;
      const plain = colourOf(three, material);
      for (let copy = 0; copy < copies(mesh); copy++) {
        const tint = plain.clone();
        matrix.identity();
        if (mesh.isInstancedMesh) mesh.getMatrixAt(copy, matrix);
        if (mesh.instanceColor) tint.multiply(colour.fromBufferAttribute(mesh.instanceColor, copy));
        matrix.premultiply(mesh.matrixWorld);
        const first = points.length / 3;
        for (const vertex of used) {
          mesh.getVertexPosition(vertex, point).applyMatrix4(matrix);
          const seen = painted ? colour.fromBufferAttribute(painted, vertex).multiply(tint) : tint;
          points.push(point.x, point.y, point.z);
          colours.push(seen.r, seen.g, seen.b);
        }
        const wound = matrix.determinant() < 0 ? [...corners].reverse() : corners;
        for (const vertex of wound) faces.push(first + renumbered.get(vertex));
      }
    }
  }
  return {
    points: new Float64Array(points),
    colours: new Float32Array(colours),
    faces: new Uint32Array(faces),
  };
}

// The vertices at the corners of the triangles that each material covers.
function* patchesOf({ geometry, material }) {
  const { drawRange, index } = geometry;
  const groups = Array.isArray(material) ? geometry.groups : [{ ...drawRange, materialIndex: 0 }];
  for (const group of groups) {
    const start = Math.max(group.start, drawRange.start);
    const ends = [group, drawRange].map((range) => range.start + range.count);
    const count = Math.min(...ends, cornerCount(geometry)) - start;
    const corners = Array.from({ length: count - (count % 3) }, (_, corner) =>
      index ? index.getX(start + corner) : start + corner,
    );
    const own = [material].flat()[group.materialIndex];
    if (shows(own)) yield { material: own, corners };
  }
}

function colourOf(three, material) {
  const colour = new three.Color(material.color ?? 0xa8b5c7);
  const ground = material.map?.image?.groundColour;
  if (typeof ground === "string") colour.multiply(new three.Color(ground));
  if (material.emissive?.isColor) {
    colour.add(material.emissive.clone().multiplyScalar(material.emissiveIntensity));
  }
  return colour;
}

function nameOf(mesh, line) {
  return String(mesh.name || (line ? `${kindOf(mesh)} (line ${line})` : kindOf(mesh)));
}

function tally(items, label, weight) {
  const groups = [...groupBy(items, label)];
  return groups.map(([name, alike]) => `${name} × ${sum(alike.map(weight))}`).join(", ");
}

function groupBy(items, key) {
  const groups = new Map();
  for (const item of items) {
    if (!groups.has(key(item))) groups.set(key(item), []);
    groups.get(key(item)).push(item);
  }
  return groups;
}

const kindOf = (mesh) => mesh.geometry.type.replace(/(?<!^Buffer)Geometry$/, "");
const materialsOf = (mesh) => [mesh.material].flat();
const shows = (material) =>
  material?.visible && !material.isShadowMaterial && !(material.transparent && !material.opacity);
const copies = (mesh) => (mesh.isInstancedMesh ? mesh.count : 1);
const cornerCount = (geometry) => (geometry.index ?? geometry.attributes.position)?.count ?? 0;
const triangleCount = (geometry) => Math.floor(Math.min(cornerCount(geometry), geometry.drawRange.count) / 3);
const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);
