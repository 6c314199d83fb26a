/** The shapes of points, in the order of `SYMBOLS` in mdswidget/layers/encoding.py. */

type Corner = [x: number, y: number];
type Path = Pick<CanvasPath, "moveTo" | "lineTo" | "arc" | "closePath">;

/** Corners round the centre, clockwise from the top, at these distances by turns. */
function around(count: number, turn: number, ...reaches: number[]): Corner[] {
  return Array.from({ length: count }, (_, i): Corner => {
    const [angle, reach] = [2 * Math.PI * (i / count + turn), reaches[i % reaches.length]];
    return [reach * Math.sin(angle), -reach * Math.cos(angle)];
  });
}

function plus(turn: number): Corner[] {
  const arms = [-0.048, 0.048, 0.125].map((at, i) => around(4, turn + at, i < 2 ? 1.3 : 0.55));
  return [0, 1, 2, 3].flatMap((arm) => arms.map((corners) => corners[arm]));
}

/** Each has about the area of the circle of radius 1, which is the first. */
export const OUTLINES: (Corner[] | null)[] = [
  null,
  around(3, 0, 1.45),
  around(4, 1 / 8, 1.25),
  around(4, 0, 1.3),
  around(3, 1 / 2, 1.45),
  plus(0),
  plus(1 / 8),
  around(10, 0, 1.55, 0.65),
];

export function addSymbol(path: Path, symbol: number, x: number, y: number, radius: number): void {
  const outline = OUTLINES[symbol];
  if (!outline) {
    path.moveTo(x + radius, y);
    path.arc(x, y, radius, 0, 2 * Math.PI);
    return;
  }
  path.moveTo(x + radius * outline[0][0], y + radius * outline[0][1]);
  for (const [across, down] of outline) path.lineTo(x + radius * across, y + radius * down);
  path.closePath();
}

/** As an SVG path about the origin. */
export function symbolPath(symbol: number, radius: number): string {
  const outline = OUTLINES[symbol];
  const half = (x: number) => `A${radius} ${radius} 0 0 0 ${x} 0`;
  if (!outline) return `M${radius} 0${half(-radius)}${half(radius)}Z`;
  return `M${outline.map((corner) => corner.map((at) => (at * radius).toFixed(2))).join("L")}Z`;
}
