// A trial's fewest events and plainest values. A number or a time ends up at the boundary that it has to cross.
// A path here starts with the number of a message: those of the steps, and last the command.
import { DAY } from './clock_and_chance.mjs';
import { messagesOf } from './trials.mjs';
import { at, isId, isNested, isTime, leaves, nameOf, places, put, same, timeLike, timeOf } from './values.mjs';
import { isFree, numbered } from './variation.mjs';

const ROUNDS = 4;
const ROUNDS_THAT_REPLACE_EVENTS = 2;
const COMMANDS_TRIED = 150;
const EVENTS_TRIED = 25;
const EPSILON = 1e-9;

/** `check` answers with the trial of a candidate that still shows what `start` is kept for. */
export function shrink(start, runner, variation, check) {
  return new Shrinker(start, runner, variation, check).run();
}

/** Tries simpler and simpler candidates, and keeps each that passes the check. */
class Shrinker {
  #checked = new Map();

  constructor(start, runner, variation, check) {
    this.best = start;
    this.runner = runner;
    this.plain = runner.request.plain;
    this.variation = variation;
    this.check = check;
  }

  get messages() {
    return messagesOf(this.best);
  }

  async run() {
    for (let round = 0; round < ROUNDS; round++) {
      const before = this.messages;
      if (round < ROUNDS_THAT_REPLACE_EVENTS) await this.#replaceStatedEvents();
      await this.#dropSteps();
      await this.#mergeSteps();
      await this.#moveTimesTogether();
      for (const [path] of [...places(this.messages)]) {
        if (path.length > 1) await this.#simplify(path);
      }
      if (same(before, this.messages)) break;
    }
    return this.best;
  }

  /** True if the candidate passes, and so becomes the best. Unless `mayLoseSteps`, each step must have an effect. */
  async #tryCandidate(steps, when, { mayLoseSteps = false } = {}) {
    const key = JSON.stringify([steps, when]);
    if (!this.#checked.has(key)) this.#checked.set(key, await this.check({ steps, when }));
    const trial = this.#checked.get(key);
    if (!trial || (!mayLoseSteps && trial.steps.length !== steps.length)) return false;
    this.best = trial;
    return true;
  }

  /** `changes` is a list of [path, value]. */
  #tryValues(changes) {
    let { messages } = this;
    for (const [path, value] of changes) messages = put(messages, path, value);
    const steps = this.best.steps.map((step, index) => ({ ...step, message: messages[index] }));
    return this.#tryCandidate(steps, messages.at(-1));
  }

  #tryValue(path, value) {
    return this.#tryValues([[path, value]]);
  }

  #shapeAt([index, ...inner]) {
    return this.variation.shapeOf(this.messages[index], inner);
  }

  #plainAt([index, ...inner]) {
    return at(this.plain[this.messages[index].type], inner);
  }

  /** Puts a command that emits it in the place of each stated event. */
  async #replaceStatedEvents() {
    for (const [index, { by, message: event }] of this.best.steps.entries()) {
      if (by || !this.runner.emitters.has(event.type)) continue;
      for (const emitter of this.runner.emitters.get(event.type).values()) {
        const command = this.plain[emitter.type];
        if (await this.#tryCommandAt(index, emitter.by, [this.#withFieldsOf(event, command), command])) break;
      }
    }
  }

  #withFieldsOf(event, command) {
    const valuesByName = new Map(leaves(event).map(([path, value]) => [nameOf(path), value]));
    let changed = command;
    for (const [path, value] of leaves(command)) {
      const ofEvent = valuesByName.get(nameOf(path));
      if (isFree(this.variation.shapeOf(command, path)) && typeof ofEvent === typeof value) {
        changed = put(changed, path, ofEvent);
      }
    }
    return changed;
  }

  /** First the commands as they are, then random changes of the first. */
  async #tryCommandAt(index, by, commands) {
    const { history } = await this.runner.play(this.best.steps.slice(0, index));
    const { type } = this.best.steps[index].message;
    const seen = new Set();
    for (let tries = 0; tries < COMMANDS_TRIED && seen.size < EVENTS_TRIED; tries++) {
      const step = { by, message: commands[tries] ?? this.variation.changed(commands[0], history) };
      const emitted = await this.runner.emittedBy(step, history);
      const event = JSON.stringify(emitted.find((other) => other.type === type));
      const isNew = event && !seen.has(event);
      if (isNew && (await this.#tryCandidate(this.best.steps.with(index, step), this.best.when))) return true;
      seen.add(event);
    }
    return false;
  }

  /** All at once, then runs of half that length, and so on. */
  async #dropSteps() {
    for (let size = this.best.steps.length; size > 0; size = Math.floor(size / 2)) {
      let end = this.best.steps.length;
      while (end >= size) {
        await this.#tryCandidate(this.best.steps.toSpliced(end - size, size), this.best.when, { mayLoseSteps: true });
        end = Math.min(end - 1, this.best.steps.length);
      }
    }
  }

  /** One deposit of 100 in place of two of 50. */
  async #mergeSteps() {
    for (let index = this.best.steps.length - 1; index > 0; index--) {
      const { steps, when } = this.best;
      const first = steps[index - 1].message;
      const second = steps[index].message;
      if (first.type !== second.type) continue;
      for (const [path, value] of leaves(first)) {
        const sum = value + at(second, path);
        if (!Number.isFinite(sum) || !isFree(this.variation.shapeOf(first, path))) continue;
        const merged = { ...steps[index - 1], message: put(first, path, sum) };
        if (await this.#tryCandidate(steps.toSpliced(index - 1, 2, merged), when)) break;
      }
    }
  }

  /** The ends of a range cannot go far one at a time. Whole weeks keep the weekday. */
  async #moveTimesTogether() {
    const times = leaves(this.messages).filter(([path, value]) => isTime(value) && isTime(this.#plainAt(path)));
    if (times.length < 2) return;
    const [firstPath, firstTime] = times[0];
    const distance = timeOf(firstTime) - timeOf(this.#plainAt(firstPath));
    if (!distance) return;
    if (await this.#tryValues(times.map(([path]) => [path, this.#plainAt(path)]))) return;
    for (const unit of [DAY, 7 * DAY, 365.25 * DAY]) {
      const wholeUnits = Math.trunc(distance / unit) * unit;
      const span = Math.round(wholeUnits / DAY) * DAY;
      if (await this.#tryValues(times.map(([path, time]) => [path, timeLike(time, timeOf(time) - span)]))) return;
    }
  }

  async #simplify(path) {
    const value = at(this.messages, path);
    const shape = this.#shapeAt(path);
    if (value === undefined || !shape) return;
    const usual = this.#usualAt(path, shape);
    if (same(value, usual) || (await this.#tryValue(path, usual))) return;
    if (Array.isArray(value) && !shape.items) {
      for (let index = value.length - 1; index >= 0; index--) await this.#tryValue([...path, index], undefined);
    }
    const goal = usual ?? shape.plain;
    if (isNested(value) || shape.values || goal === null || typeof goal !== typeof value || same(value, goal)) return;
    await this.#moveTowards(goal, path, value);
  }

  /** The value of the plain message. Each item of a list is like the first. An optional field is usually absent. */
  #usualAt(path, shape) {
    const [index, ...inner] = path;
    const inFirstItem = inner.map((key) => (typeof key === 'number' ? 0 : key));
    const ofShape = shape.optional ? undefined : shape.plain;
    return this.#plainAt(path) ?? this.#plainAt([index, ...inFirstItem]) ?? ofShape;
  }

  async #moveTowards(goal, path, value) {
    const tryEverywhere = this.#changerOfEquals(path, value);
    if (await tryEverywhere(goal)) return;
    if (typeof value === 'number') {
      const unit = Number.isInteger(goal) ? 1 : 0.01;
      // Adding 0 turns -0 into 0.
      await bisect(goal, value, unit, (number) => this.#tryValue(path, Math.round(number * 100) / 100 + 0));
    } else if (value?.$bigint) {
      const tryNumber = (number) => this.#tryValue(path, { $bigint: String(number) });
      await bisect(Number(goal.$bigint), Number(value.$bigint), 1, tryNumber);
    } else if (isTime(value) && isTime(goal)) {
      await this.#moveTimeTowards(goal, path, value);
    } else if (typeof value === 'string') {
      await this.#moveTextTowards(goal, path, value, tryEverywhere);
    }
  }

  /** A function that tries a new value in all equal fields of the same name, and a text in all equal fields too. */
  #changerOfEquals(path, value) {
    const equalLeaves = leaves(this.messages).filter(([, item]) => same(item, value));
    const equals = equalLeaves.map(([other]) => other);
    const ofSameName = equals.filter((other) => nameOf(other) === nameOf(path));
    const free = equals.filter((other) => isFree(this.#shapeAt(other)));
    const tryAt = (paths, item) => this.#tryValues(paths.map((other) => [other, item]));
    return async (item) => {
      if (await tryAt(ofSameName, item)) return true;
      return typeof item === 'string' && free.length > ofSameName.length && tryAt(free, item);
    };
  }

  async #moveTimeTowards(goal, path, value) {
    const isDay = value.length === 'YYYY-MM-DD'.length;
    const units = isDay ? [DAY] : [DAY, DAY / 24, DAY / 1440];
    const tryTime = (time) => this.#tryValue(path, timeLike(value, time));
    for (const unit of units) await bisect(timeOf(goal), timeOf(at(this.messages, path)), unit, tryTime);
  }

  async #moveTextTowards(goal, path, value, tryEverywhere) {
    const numberedGoals = [1, 2, 3, 4, 5].map((n) => numbered(goal, n));
    const isNumberedId = isId(path) && numberedGoals.includes(value);
    const texts = isNumberedId ? numberedGoals : this.#plainerTexts(goal, path, value, numberedGoals);
    for (const text of texts) {
      if (text === value || (await tryEverywhere(text))) return;
    }
    // Perhaps only its length matters.
    const tryLength = (length) => this.#tryValue(path, goal.padEnd(length, 'a').slice(0, length));
    if (await tryLength(value.length)) await bisect(goal.length, value.length, 1, tryLength);
  }

  /** The plainest first. */
  #plainerTexts(goal, path, value, numberedGoals) {
    const texts = [];
    if (isTime(goal)) {
      const times = leaves(this.messages).filter(([, item]) => isTime(item));
      texts.push(...times.map(([, time]) => timeLike(goal, timeOf(time))));
    }
    if (isId(path)) texts.push(...numberedGoals);
    const constantsInside = this.runner.request.texts.filter((text) => text !== value && value.includes(text));
    return [...texts, ...constantsInside, 'x', ...numberedGoals];
  }
}

/** Moves from `far`, which works, as near to `goal` as it can, in whole units from the goal. */
async function bisect(goal, far, unit, works) {
  const direction = Math.sign(far - goal);
  const distance = Math.abs(far - goal);
  const worksAt = (units) => works(goal + direction * units * unit);
  let low = 0;
  let high = Math.ceil(distance / unit - EPSILON);
  const isBetweenUnits = Math.abs(high * unit - distance) > EPSILON;
  if (isBetweenUnits && !(await worksAt(high))) {
    high--;
    if (high < 1 || !(await worksAt(high))) return;
  }
  while (high - low > 1) {
    const middle = Math.floor((low + high) / 2);
    if (await worksAt(middle)) high = middle;
    else low = middle;
  }
}
