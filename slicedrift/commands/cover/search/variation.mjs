// Well-typed changes to one message: boundaries, the source's constants, and values from the rest of the story.
import { at, isNested, isObject, leaves, nameOf, places, put, same, timeLike, timeOf } from './values.mjs';
import { DAY, generator } from './world.mjs';

const UNITS = [DAY, DAY, DAY, DAY / 24, DAY / 1440, 365.25 * DAY];
const FAR_TIMES = [Date.UTC(2000, 0, 15, 9), Date.UTC(2099, 0, 15, 9)];
const LONGEST_TEXT = 2000;
const MOST_NEIGHBOURS = 120;
export const MOST_REPEATS = 60;

export class Dice {
  constructor(seed) {
    this.next = generator(seed);
  }
  below = (limit) => Math.floor(this.next() * limit);
  chance = (share) => this.next() < share;
  pick = (items) => items[this.below(items.length)];
}

/** The shape of the value at a path. Of several, the one that the value has. */
export function shapeAt(shape, value, path) {
  if (!path.length) return shape;
  if (!isNested(value)) return undefined;
  const fits = (option) => Object.entries(option.members ?? {}).every(([key, one]) => (one.values ? one.values.includes(value[key]) : one.optional || key in value));
  const own = shape?.options?.find((option) => (Array.isArray(value) ? option.item : option.members && fits(option))) ?? shape;
  const inner = Array.isArray(value) ? (own?.items?.[path[0]] ?? own?.item) : own?.members?.[path[0]];
  return shapeAt(shape?.options && inner?.values ? undefined : inner, value[path[0]], path.slice(1));
}

/** The nth of a row of different values that look alike. */
export function numbered(value, n) {
  if (!Number.isNaN(timeOf(value))) return timeLike(value, timeOf(value) + n * (value.length === 5 ? DAY / 24 : 35 * DAY));
  if (typeof value === 'number') return value + n;
  if (typeof value !== 'string') return value;
  const [, start, digits, end] = /^(.*?)(\d{1,9})(\D*)$/s.exec(value) ?? [];
  if (digits) return `${start}${String(Number(digits) + n).padStart(digits.length, '0')}${end}`;
  return value.includes('@') ? value.replace('@', `${n + 1}@`) : `${value}${n + 1}`;
}

export class Variation {
  constructor(dice, { shapes, numbers, texts }) {
    Object.assign(this, { dice, shapes, numbers: [0, 1, 2, ...numbers, ...numbers], texts });
  }

  shapeOf = (message, path) => shapeAt(this.shapes[message.type], message, path);

  /** `story` is the other messages of the candidate. */
  changed(message, story) {
    const absent = [...places(message)]
      .filter(([, value]) => isObject(value))
      .flatMap(([path, value]) => Object.keys(this.shapeOf(message, path)?.members ?? {}).filter((key) => !(key in value)).map((key) => [[...path, key]]));
    const open = [...places(message), ...absent].filter(([path, value]) => {
      const shape = this.shapeOf(message, path);
      return shape && (!isObject(value) || shape.optional || shape.options);
    });
    if (!open.length) return message;
    const [path, value] = this.dice.pick(open);
    return put(message, path, this.#other(value, this.shapeOf(message, path), nameOf(path), [message, ...story]));
  }

  /** With some fields as they are in the story, so that it speaks of the same things. */
  fitted(message, story) {
    const theirs = story.length ? leaves(this.dice.pick(story)) : [];
    for (const [path, value] of leaves(message)) {
      const [, other] = theirs.find(([own, item]) => nameOf(own) === nameOf(path) && typeof item === typeof value) ?? [];
      if (other !== undefined && isFree(this.shapeOf(message, path)) && this.dice.chance(0.7)) message = put(message, path, other);
    }
    return message;
  }

  /** Each of its texts and numbers in turn, as the source's constants suggest it. */
  withConstants(message) {
    const found = leaves(message).flatMap(([path, value]) => {
      if (!isFree(this.shapeOf(message, path)) || /id$/i.test(nameOf(path)) || !Number.isNaN(timeOf(value))) return [];
      const numbers = typeof value === 'number' ? this.numbers.flatMap((number) => [number, number + 1]) : [];
      const texts = typeof value === 'string' ? this.texts.flatMap((text) => [text, text + value.slice(text.length)]) : [];
      const lengths = typeof value === 'string' ? this.numbers.filter((number) => number > value.length && number < LONGEST_TEXT) : [];
      return [...new Set([...numbers, ...texts, ...lengths.map((length) => value.padEnd(length + 1, 'a'))])].map((other) => [path, other]);
    });
    return found.filter(() => this.dice.chance(MOST_NEIGHBOURS / found.length)).map(([path, other]) => put(message, path, other));
  }

  /** With all its times moved by the same span, so that a range stays as long. */
  rescheduled(message, story) {
    const times = leaves(message).filter(([path, value]) => !Number.isNaN(timeOf(value)) && isFree(this.shapeOf(message, path)));
    if (!times.length) return this.changed(message, story);
    const [, one] = this.dice.pick(times);
    const span = timeOf(this.#time(one, [message, ...story].flatMap(leaves))) - timeOf(one);
    return times.reduce((made, [path, value]) => put(made, path, timeLike(value, timeOf(value) + span)), message);
  }

  /** With the change that another message went through, in its fields of the same name. */
  following(message, before, after) {
    const [changed, value] = leaves(after).find(([path, item]) => !same(at(before, path), item)) ?? [[]];
    const alike = leaves(message).filter(([path, item]) => nameOf(path) === nameOf(changed) && typeof item === typeof value && isFree(this.shapeOf(message, path)));
    return alike.reduce((made, [path]) => put(made, path, value), message);
  }

  /** Copies that differ in some of their texts and times. */
  series(value, count, shapeOf) {
    const free = leaves(value).filter(([path]) => isFree(shapeOf(path)));
    const one = this.dice.pick(free);
    const chosen = this.dice.pick([[], [one], [one], free.slice(1).filter(([, item]) => typeof item !== 'number'), free.filter(() => this.dice.chance(0.5))]);
    const copy = (n) => chosen.filter(Boolean).reduce((made, [path]) => put(made, path, numbered(at(value, path), n)), value);
    return Array.from({ length: count }, (_, n) => copy(n + 1));
  }

  count() {
    const small = this.numbers.filter((number) => Number.isInteger(number) && number > 0 && number < MOST_REPEATS);
    return this.dice.pick(this.dice.chance(0.9) ? small.filter((number) => number <= 12) : small) + this.dice.below(3) - 1;
  }

  #other(value, shape, name, story) {
    const { dice } = this;
    if (value === undefined) return shape.plain;
    if (shape.optional && dice.chance(isNested(value) ? 0.5 : 0.15)) return undefined;
    if (shape.options) {
      const option = dice.pick(shape.options);
      return !isNested(value) && value !== null && typeof option.plain === typeof value ? this.#other(value, option, name, story) : option.plain;
    }
    if (shape.values) return dice.pick(shape.values);
    if (Array.isArray(value)) return shape.items ? value : this.#list(value, shape);
    if (typeof value === 'boolean') return !value;
    const others = story.flatMap(leaves);
    if (typeof value === 'number') return this.#number(value, others.map(([, item]) => item).filter(Number.isFinite));
    if (value?.$bigint) return { $bigint: String(Math.round(this.#number(Number(value.$bigint), [0]))) };
    if (!Number.isNaN(timeOf(value)) && (value.$date || dice.chance(0.95))) return this.#time(value, others);
    if (typeof value !== 'string') return value;
    const alike = others.filter(([path, item]) => typeof item === 'string' && path[0] !== 'type' && (nameOf(path) === name || dice.chance(0.3)));
    return alike.length && dice.chance(0.2) ? dice.pick(alike)[1] : this.#text(value);
  }

  #list(list, { item }) {
    const first = list[0] ?? item?.plain;
    if (first === undefined || this.dice.chance(0.15)) return [];
    if (list.length && this.dice.chance(0.2)) return list.toSpliced(this.dice.below(list.length), 1);
    if (list.length && this.dice.chance(0.2)) return [...list, this.dice.pick(list)];
    return [first, ...this.series(first, this.count(), (path) => shapeAt(item, first, path))];
  }

  #number(value, others) {
    const { dice } = this;
    const [constant, other] = [dice.pick(this.numbers), dice.pick(others)];
    const near = [constant, constant, constant, value, other, -value, value * 10, constant - other, other - constant, other * constant, Math.round(constant / other)];
    const number = dice.pick(near) + dice.pick([-1, -1, 0, 0, 0, 1, 1, 0.5]);
    return Math.abs(number) < 1e9 ? Math.round(number * 1e4) / 1e4 + 0 : value;
  }

  #time(value, others) {
    const { dice } = this;
    if (dice.chance(0.12)) return timeLike(value, dice.pick(FAR_TIMES));
    if (dice.chance(0.15)) return timeLike(value, timeOf(value) + dice.below(366) * DAY);
    const year = new Date(timeOf(value)).getUTCFullYear();
    const named = this.texts.map((text) => timeOf(/^\d\d-\d\d$/.test(text) ? `${year}-${text}` : text)).filter(Number.isFinite);
    if (named.length && dice.chance(0.2)) return timeLike(value, dice.pick(named) + dice.pick([-1, 0, 1]) * dice.pick(UNITS));
    const from = dice.pick(others.map(([, item]) => timeOf(item)).filter((time) => !Number.isNaN(time)));
    const steps = dice.chance(0.7) ? dice.pick(this.numbers) + dice.below(3) - 1 : dice.below(24);
    return timeLike(value, from + dice.pick([-1, 1]) * steps * dice.pick(UNITS));
  }

  #text(value) {
    const { dice } = this;
    const constant = dice.pick(this.texts) ?? '?';
    const length = Math.min(Math.max(Math.round(dice.pick(this.numbers)) + dice.below(3) - 1, 0), LONGEST_TEXT);
    const sized = value.padEnd(length, value.at(-1) ?? 'a').slice(0, length);
    const spliced = [constant + value, value + constant, constant + value.slice(constant.length), value.slice(0, -constant.length) + constant];
    const recased = [value.toUpperCase(), value.toLowerCase(), ` ${value} `, value.replaceAll(constant, '')];
    return dice.pick([constant, constant, constant, '', 'x', sized, sized, numbered(value, 1), numbered(value, 1), dice.pick(spliced), dice.pick(spliced), dice.pick(recased)]);
  }
}

/** Whether any value of its kind will do. */
export const isFree = (shape) => Boolean(shape) && !shape.values && !shape.options;
