/** Answers for tooltips, pictures and searches with no kernel, from `held` in display/points.py. */

import type { Input, Parts, PictureFile, Scene } from "./link/messages.ts";

export interface HeldPoints {
  fields: [name: string, texts: string[]][];
  /** Pictures end to end, where each begins, and where the last ends. */
  files: PictureFile;
  starts: Int32Array;
}

/** The parts that an input calls for; none if it is about something else. */
export function aboutPoints(input: Input, scene: Scene, held: HeldPoints): Partial<Parts> {
  const { fields, files, starts } = held;
  const file = (point: number) => files.subarray(starts[point], starts[point + 1]);
  switch (input.type) {
    case "hover": {
      const { point } = input;
      if (point === null) return { tooltip: null };
      const own = fields.map(([name, texts]): [string, string] => [name, texts[point]]);
      return { tooltip: { point, fields: own, picture: files.length ? file(point) : null } };
    }
    case "pictures":
      return { pictures: { points: input.points, files: Array.from(input.points, file) } };
    case "search": {
      const found = search(input.text, scene, held);
      return { found, selected: found };
    }
    default:
      return {};
  }
}

/** Among the texts that the page shows. */
function search(text: string, { count, labels, colors, shapes }: Scene, held: HeldPoints) {
  const wanted = text.toLowerCase();
  const textsOf = (i: number) => [
    labels?.[i],
    ...[colors, shapes].map((by) => by?.categories?.[by.codes[i]]),
    ...held.fields.map(([, texts]) => texts[i]),
  ];
  const matches = (i: number) =>
    (!labels && String(i) === wanted) ||
    textsOf(i).some((own) => own?.toLowerCase().includes(wanted));
  return Int32Array.from(Array(count).keys().filter(matches));
}
