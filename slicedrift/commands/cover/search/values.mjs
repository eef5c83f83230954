// Values travel as JSON. What JSON lacks is tagged: {$date}, {$bigint}, and {$other} for what a test cannot spell.
const MAX_DEPTH = 12;
const MAX_ITEMS = 200;

const isTagged = (value) => '$date' in value || '$bigint' in value || '$other' in value;
export const isObject = (value) =>
  typeof value === 'object' && value !== null && !Array.isArray(value) && !isTagged(value);
export const isNested = (value) => Array.isArray(value) || isObject(value);
export const same = (first, second) => JSON.stringify(first) === JSON.stringify(second);

/** A copy of the object, with `change` applied to each value. */
export function mapped(object, change) {
  const copy = { ...object };
  for (const key in copy) copy[key] = change(copy[key], key);
  return copy;
}

/** A decider's own value as JSON. */
export function encoded(value, depth = 0) {
  if (value === null || typeof value === 'string' || typeof value === 'boolean' || Number.isFinite(value)) return value;
  if (typeof value === 'bigint') return { $bigint: String(value) };
  if (value instanceof Date && !Number.isNaN(value.getTime())) return { $date: value.toISOString() };
  if (typeof value !== 'object' || depth > MAX_DEPTH) return { $other: typeof value };
  if (Array.isArray(value) && value.length <= MAX_ITEMS) return Array.from(value, (item) => encoded(item, depth + 1));
  if (![Object.prototype, null].includes(Object.getPrototypeOf(value))) return { $other: 'object' };
  const defined = Object.entries(value).filter(([, item]) => item !== undefined);
  return mapped(Object.fromEntries(defined), (item) => encoded(item, depth + 1));
}

/** JSON as a fresh value for a decider. */
export function decoded(value) {
  if (typeof value !== 'object') return value;
  if (Array.isArray(value)) return value.map(decoded);
  if (isObject(value)) return mapped(value, decoded);
  if (value?.$date) return new Date(value.$date);
  return value?.$bigint ? BigInt(value.$bigint) : value;
}

/** Each value inside, as [path, value]. A path is the keys that lead to it. */
export function* places(value, path = []) {
  yield [path, value];
  if (!isNested(value)) return;
  const entries = Array.isArray(value) ? value.entries() : Object.entries(value);
  for (const [key, item] of entries) yield* places(item, [...path, key]);
}

const leavesCache = new WeakMap();

/** The places that hold no list or object. Cached, as values never change and are asked about again and again. */
export function leaves(value) {
  if (!isNested(value)) return [[[], value]];
  if (!leavesCache.has(value)) leavesCache.set(value, [...places(value)].filter(([, item]) => !isNested(item)));
  return leavesCache.get(value);
}

export const at = (value, path) => path.reduce((inner, key) => inner?.[key], value);
/** The name of the field at a path, or of the list that it is in. */
export const nameOf = (path) => path.findLast((key) => typeof key === 'string');
export const isId = (path) => /id$/i.test(nameOf(path));

/** A copy with one value replaced. `undefined` removes it. */
export function put(value, [key, ...rest], item) {
  if (key === undefined) return item;
  const inner = put(value[key], rest, item);
  if (Array.isArray(value)) return inner === undefined ? value.toSpliced(key, 1) : value.with(key, inner);
  const { [key]: _, ...others } = value;
  return inner === undefined ? others : { ...value, [key]: inner };
}

/** What two results have in common. */
export function common(first, second) {
  if (same(first, second)) return first;
  if (isObject(first) && isObject(second)) return mapped(first, (item, key) => common(item, second[key]));
  if (Array.isArray(first) && first.length === second?.length) return first.map((item, i) => common(item, second[i]));
  return { $other: 'changing' };
}

const TIME = /^\d{4}-\d\d-\d\d(T\d\d:\d\d(:\d\d(\.\d{3})?)?Z?)?$/;
const CLOCK = /^([01]\d|2[0-3]):[0-5]\d$/;

/** Dates, in whichever form, and times of day as milliseconds. NaN for anything else. */
export function timeOf(value) {
  const text = value?.$date ?? value;
  if (typeof text !== 'string') return NaN;
  if (CLOCK.test(text)) return Date.parse(`1970-01-01T${text}Z`);
  if (!TIME.test(text)) return NaN;
  const lacksZone = text.includes('T') && !text.endsWith('Z');
  return Date.parse(lacksZone ? `${text}Z` : text);
}

export const isTime = (value) => !Number.isNaN(timeOf(value));

/** A time, in the form that `like` has. `like` itself for a time before 1906 or after 2191. */
export function timeLike(like, time) {
  if (!(time > -2e12 && time < 7e12)) return like;
  const text = new Date(time).toISOString();
  if (like.$date) return { $date: text };
  if (CLOCK.test(like)) return text.slice(11, 16);
  return like.endsWith('Z') ? `${text.slice(0, like.length - 1)}Z` : text.slice(0, like.length);
}
