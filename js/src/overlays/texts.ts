/** The texts of marks, each put where it covers no other, or left out. */

import type { Mark } from "../link/messages";
import { type Box, overlap, shorten } from "../plots/configuration/labels";
import { gap, type Pen, type Spot, writeText } from "../plots/plot";
import type { Theme } from "../theme";

const LINE = 12;
/** How many of the nudges are tried for the sake of points' labels. */
const NEAR = 15;
const NUDGES: Spot[] = [0, -1, 1, -2, 2, -3, 3, -4, 4, -5, 5].flatMap((down): Spot[] =>
  [0, 1, -1].map((across) => [across, down]),
);

export class Texts {
  private readonly own: Box[] = [];

  /** `others` are points and their labels, which an arrow's text covers only if it must. */
  constructor(
    private readonly pen: Pen,
    private readonly theme: Theme,
    private readonly others: Box[],
  ) {}

  /** Text goes beyond an arrow's tip, beside a dot, and in the middle of anything else. */
  write(kind: Mark["kind"], spots: Spot[], text: string, color: string): void {
    const { pen, own, others } = this;
    const words = kind === "text" ? text : shorten(text);
    const [half, tall] = [pen.measureText(words).width / 2 + 2, LINE / 2];
    const mean = (axis: number) => spots.reduce((sum, spot) => sum + spot[axis], 0) / spots.length;
    const centre: Spot = [mean(0), mean(1)];
    let places = [centre];
    if (kind === "dots") {
      const [across, down] = [half + pen.lineWidth + 2, tall + pen.lineWidth + 1];
      const sides = [0, -down, 0, down, across, 0, -across, 0];
      places = [0, 2, 4, 6].map((at) => [centre[0] + sides[at], centre[1] + sides[at + 1]]);
    } else if (kind === "arrows") {
      const [tail, tip] = spots;
      const [across, down] = [0, 1].map((a) => (tip[a] - tail[a]) / (gap(tail, tip) || 1));
      const out = Math.min((half + 3) / Math.abs(across), (tall + 3) / Math.abs(down), half + 9);
      places = NUDGES.map(([right, lower]) => [
        tip[0] + across * out + (right * half) / 2,
        tip[1] + down * out + lower * 7,
      ]);
    }
    const { clientWidth: width, clientHeight: height } = pen.canvas;
    const [x, y] = spots[spots.length - 1];
    if (x < 0 || y < 0 || x > width || y > height) return;
    const boxes = places.map(([x, y]): Box => {
      const left = Math.max(1, Math.min(width - 2 * half - 1, x - half));
      const top = Math.max(1, Math.min(height - 2 * tall - 1, y - tall));
      return [left, top, left + 2 * half, top + 2 * tall];
    });
    const clearOf = (taken: Box[]) => (box: Box) => !taken.some((other) => overlap(box, other));
    const free = kind === "text" ? boxes : boxes.filter(clearOf(own));
    const box = free.slice(0, NEAR).find(clearOf(others)) ?? (kind === "dots" ? null : free[0]);
    if (!box) return;
    own.push(box);
    pen.save();
    pen.setLineDash([]);
    pen.textAlign = "center";
    if (kind === "arrows" && boxes.indexOf(box) >= NEAR) {
      // A text that was pushed far from its arrow is tied to it.
      pen.lineWidth = 0.5;
      pen.stroke(new Path2D(`M${x} ${y}L${box[0] + half} ${box[1] > y ? box[1] : box[3]}`));
    }
    writeText(pen, this.theme, words, [box[0] + half, box[1] + tall], color);
    pen.restore();
  }
}
