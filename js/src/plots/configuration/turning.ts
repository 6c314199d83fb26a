/** Turns of the view, as 3 × 3 matrices by rows that act on (across, up, out) from the right. */

export const FLIP = [-1, 0, 0, 0, 1, 0, 0, 0, 1];

/** The product of a matrix with three columns and a 3 × 3 one. */
export function multiply(left: number[], right: number[]): number[] {
  return left.map((_, at) => {
    const column = at % 3;
    const row = at - column;
    return [0, 1, 2].reduce((sum, i) => sum + left[row + i] * right[3 * i + column], 0);
  });
}

/** Anticlockwise in the plane of the screen. */
export function spin(angle: number): number[] {
  const [c, s] = [Math.cos(angle), Math.sin(angle)];
  return [c, s, 0, -s, c, 0, 0, 0, 1];
}

/** As a ball rolls under the hand: its near side goes right and up by these angles. */
export function tumble(right: number, up: number): number[] {
  const [a, b, c, d] = [Math.cos(right), Math.sin(right), Math.cos(up), Math.sin(up)];
  return multiply([a, 0, -b, 0, 1, 0, b, 0, a], [1, 0, 0, 0, c, -d, 0, d, c]);
}
