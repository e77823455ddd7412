// @ts-check
// Exact scores. They stay text or BigInt, since a Number holds only 53 bits.

/** @param {string} score */
export const decimalsOf = (score) => score.split('.')[1]?.length ?? 0;

/** @param {string} score without its decimal point, as the judge counts it */
export const unitsOf = (score) => BigInt(score.replace('.', ''));

/**
 * @param {bigint} units
 * @param {number} decimals
 */
export function scoreOf(units, decimals) {
  const digits = (units < 0n ? -units : units).toString().padStart(decimals + 1, '0');
  const point = digits.length - decimals;
  return `${units < 0n ? '-' : ''}${digits.slice(0, point)}${decimals ? '.' : ''}${digits.slice(point)}`;
}

/** @param {string} [score] */
export function grouped(score) {
  return score?.replace(/\d+/, (whole) => whole.replace(/\B(?=(\d{3})+$)/g, ',')) ?? '–';
}

/** @param {string} score */
const signOf = (score) => (!/[1-9]/.test(score) ? 0 : score.startsWith('-') ? -1 : 1);

/**
 * @param {string} before
 * @param {string} after of the same game
 */
export function change(before, after) {
  const difference = unitsOf(after) - unitsOf(before);
  return (difference > 0n ? '+' : '') + grouped(scoreOf(difference, decimalsOf(after)));
}

/**
 * @param {string} [gap] how much worse than the known score
 * @returns {{text: string, tone: string}}
 */
export function describeGap(gap) {
  if (gap === undefined) return { text: '–', tone: 'muted' };
  if (signOf(gap) > 0) return { text: grouped(gap), tone: 'warning' };
  return { text: signOf(gap) === 0 ? 'matched' : `${grouped(gap.slice(1))} ahead`, tone: 'good' };
}
