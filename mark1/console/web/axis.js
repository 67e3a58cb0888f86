// The axis that the timeline and the curves share. A position is [step, beats done].
// Each step has a stretch of its own, so that a night's wait cannot crowd out ten minutes' training.

const SHORTEST = 40; // while a blank machine has only a few hand actions

function stretch({ kind, length, instant, stretch: own = 0, byHand = false }) {
  if (own) return own;
  if (instant) return 1.5;
  if (byHand && kind === "train") return 4 + Math.sqrt(length) / 3;
  return (
    {
      train: 4 + 3 * Math.sqrt(Math.min(length, 4000)),
      by_hand: 4 + 3 * Math.sqrt(Math.min(length, 4000)),
      test: 4 + Math.sqrt(Math.min(length, 400)),
      wait: 24,
      show: 3,
    }[kind] ?? 10
  );
}

/** @type {(one: number[], other: number[]) => number} */
export const compare = (one, other) => one[0] - other[0] || one[1] - other[1];

/** @param {{kind: string, length: number, instant: boolean, byHand: boolean, stretch?: number}[]} timeline */
export function axisOf(timeline) {
  const edges = [0];
  for (const step of timeline) edges.push(edges.at(-1) + stretch(step));
  return {
    edges,
    length: Math.max(
      timeline.some((step) => !step.byHand && step.kind !== "wait" && step.kind !== "show") ? 0 : SHORTEST,
      edges.at(-1),
    ),
    at: ([step, done]) => edges[step] + ((edges[step + 1] - edges[step]) * done) / timeline[step].length,
    position(x) {
      const step = Math.max(
        0,
        edges.slice(0, -1).findLastIndex((edge) => edge <= x),
      );
      const share = Math.max(0, Math.min(1, (x - edges[step]) / (edges[step + 1] - edges[step])));
      return [step, share * timeline[step].length];
    },
  };
}
