// Lines a dragged box up with others. Boxes are left, top, right and bottom, in shares of the picture.

/** @typedef {number[]} Box */

/** The edges of a box along one axis, and its middle. @param {Box} box @param {number} axis */
const marks = (box, axis) => [box[axis], box[axis + 2], (box[axis] + box[axis + 2]) / 2];

/** @param {Box} box @param {number[]} by */
export const moved = (box, by) => box.map((edge, at) => edge + by[at]);

/**
 * How far each edge goes once it has snapped, and the guides that show to what, as x, y, x and y.
 * @param {Box} box
 * @param {number[]} shift The pointer's.
 * @param {number[]} edges 1 for each that follows the pointer, and 0 for each that stays.
 * @param {Box[]} landmarks
 * @param {number[]} reach Along each axis.
 */
export function snapped(box, shift, edges, landmarks, reach) {
  /** Those of its marks that follow the pointer. @param {Box} at @param {number} axis */
  const leading = (at, axis) => marks(at, axis).filter((_, mark) => (mark < 2 ? edges[axis + 2 * mark] : edges[axis] && edges[axis + 2]));
  const steps = shift.map((step, axis) => {
    const misses = landmarks.flatMap((other) => marks(other, axis).flatMap((mark) => leading(box, axis).map((own) => mark - own - step)));
    const nearest = misses.reduce((best, miss) => (Math.abs(miss) < Math.abs(best) ? miss : best), Number.POSITIVE_INFINITY);
    return step + (Math.abs(nearest) <= reach[axis] ? nearest : 0);
  });
  const by = edges.map((follows, at) => follows * steps[at % 2]);
  const now = moved(box, by);
  const guides = [0, 1].flatMap((axis) =>
    leading(now, axis).flatMap((own) => {
      const met = landmarks.filter((other) => marks(other, axis).some((mark) => Math.abs(mark - own) < reach[axis] / 20));
      const span = [now, ...met].flatMap((each) => marks(each, 1 - axis));
      const [from, to] = [Math.min(...span), Math.max(...span)];
      return met.length ? [axis ? [from, own, to, own] : [own, from, own, to]] : [];
    }),
  );
  return { by, guides };
}
