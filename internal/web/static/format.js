// @ts-check
// Counts, rates and times in few characters. Scores are in scores.js.

const compact = new Intl.NumberFormat('en', { notation: 'compact', maximumSignificantDigits: 3 });
const plain = new Intl.NumberFormat('en');
const timeOfDay = new Intl.DateTimeFormat('en-GB', { timeStyle: 'medium' });
const dayAndTime = new Intl.DateTimeFormat('en-GB', { day: 'numeric', month: 'short', hour: '2-digit', minute: '2-digit' });

/** @param {number} value not finite if it is a rate over nothing */
export const rounded = (value) => (Number.isFinite(value) ? compact.format(value) : '–');

/** @param {number} count */
export const whole = (count) => plain.format(count);

const significant = new Intl.NumberFormat('en', { maximumSignificantDigits: 3 });

/** @param {number} value raw points, which may be billions, or relative ones, which are fractions of 1 */
export function points(value) {
  if (value >= 1e15 || (value > 0 && value < 1e-6)) return value.toExponential(1);
  if (value >= 999_999.5) return compact.format(value);
  return value >= 100 ? plain.format(Math.round(value)) : significant.format(value);
}

/** @param {number} share */
export const percent = (share) => (Number.isFinite(share) ? `${(100 * share).toFixed(share > 0 && share < 0.1 ? 1 : 0)}%` : '–');

/**
 * @param {number} count
 * @param {string} noun
 */
export const counted = (count, noun) => `${whole(count)} ${noun}${count === 1 ? '' : 's'}`;

/** @param {number} seconds */
export function duration(seconds) {
  if (seconds > 0 && seconds < 0.9995) return `${Math.ceil(1000 * seconds)} ms`;
  if (seconds < 59.95) return `${seconds.toFixed(1)} s`;
  return seconds < 3597 ? `${(seconds / 60).toFixed(1)} min` : `${(seconds / 3600).toFixed(1)} h`;
}

/**
 * Uses the farm's clock, which may not be the browser's.
 * @param {string} then
 * @param {string} now
 */
export function ago(then, now) {
  const minutes = Math.floor((Date.parse(now) - Date.parse(then)) / 60_000);
  if (minutes < 1) return 'just now';
  if (minutes < 120) return `${minutes} min ago`;
  return minutes < 48 * 60 ? `${Math.floor(minutes / 60)} h ago` : `${Math.floor(minutes / (24 * 60))} days ago`;
}

/**
 * @param {number} at in milliseconds
 * @param {number} age from which on the day matters more than the second
 */
export const clock = (at, age) => (age < 20 * 3_600_000 ? timeOfDay : dayAndTime).format(at);
