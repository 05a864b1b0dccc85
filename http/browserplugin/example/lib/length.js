/**
 * @typedef {{ x: number, y: number }} Point
 * @typedef {{ _tag: "Line", start: Point, end: Point } | { _tag: "Circle", radius: number }} Entity
 */

/**
 * The length of an entity's outline in millimetres, or undefined for a kind that is not measured.
 * @param {Entity} entity
 */
export function lengthOf(entity) {
  switch (entity._tag) {
    case "Line":
      return Math.hypot(entity.end.x - entity.start.x, entity.end.y - entity.start.y);
    case "Circle":
      return 2 * Math.PI * entity.radius;
    default:
      return undefined;
  }
}
