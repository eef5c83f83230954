// A candidate's fewest events and plainest values. A number or a time ends up at the boundary that it has to cross.
import { at, isNested, leaves, nameOf, places, put, same, timeLike, timeOf } from './values.mjs';
import { isFree, numbered, shapeAt } from './variation.mjs';
import { DAY } from './world.mjs';

const ROUNDS = 4;
const COMMANDS_TRIED = 150;

/** `holds` answers with the trial where a candidate still shows what it is kept for. */
export async function shrunk(start, { stage, variation }, holds) {
  const { plain, shapes } = stage.brief;
  const answers = new Map();
  let best = start;
  const messages = () => [...best.steps.map((step) => step.message), best.when];
  const from = (all) => ({ steps: best.steps.map((step, i) => ({ ...step, message: all[i] })), when: all.at(-1) });
  const accept = async (candidate, keepsSteps = true) => {
    const key = JSON.stringify([candidate.steps, candidate.when]);
    if (!answers.has(key)) answers.set(key, await holds(candidate));
    const trial = answers.get(key);
    const isGood = Boolean(trial) && (!keepsSteps || trial.steps.length === candidate.steps.length);
    if (isGood) best = trial;
    return isGood;
  };
  const set = (path, value) => accept(from(put(messages(), path, value)));

  async function dropSteps() {
    for (let size = best.steps.length; size; size >>= 1) {
      for (let end = best.steps.length; end >= size; end = Math.min(end - 1, best.steps.length)) {
        await accept({ steps: best.steps.toSpliced(end - size, size), when: best.when }, false);
      }
    }
  }

  /** One deposit of 100 in place of two of 50. */
  async function mergeSteps() {
    for (let i = best.steps.length - 1; i > 0; i--) {
      const [first, second] = [best.steps[i - 1].message, best.steps[i].message];
      const amounts = leaves(first).filter(([path, value]) => first.type === second.type && Number.isFinite(value + at(second, path)) && isFree(variation.shapeOf(first, path)));
      for (const [path, value] of amounts) {
        const merged = { ...best.steps[i - 1], message: put(first, path, value + at(second, path)) };
        if (await accept({ steps: best.steps.toSpliced(i - 1, 2, merged), when: best.when })) break;
      }
    }
  }

  /** The ends of a range cannot go far one at a time. Whole weeks keep the weekday. */
  async function moveTimesTogether() {
    const usual = ([i, ...inner]) => at(plain[messages()[i].type], inner);
    const times = leaves(messages()).filter(([path, value]) => !Number.isNaN(timeOf(value) + timeOf(usual(path))));
    if (times.length < 2) return;
    const setTimes = (to) => accept(from(times.reduce((all, [path, value]) => put(all, path, to(path, value)), messages())));
    const away = timeOf(times[0][1]) - timeOf(usual(times[0][0]));
    if (!away || (await setTimes(usual))) return;
    for (const unit of [DAY, 7 * DAY, 365.25 * DAY]) {
      const span = Math.round((Math.trunc(away / unit) * unit) / DAY) * DAY;
      if (await setTimes((_, value) => timeLike(value, timeOf(value) - span))) return;
    }
  }

  async function playStatedEvents() {
    for (const [i, { by, message: event }] of best.steps.entries()) {
      for (const emitter of by ? [] : (stage.emitters.get(event.type)?.values() ?? [])) {
        const named = new Map(leaves(event).map(([path, value]) => [nameOf(path), value]));
        const command = plain[emitter.type];
        const takes = ([path, value]) => isFree(shapeAt(shapes[command.type], command, path)) && typeof named.get(nameOf(path)) === typeof value;
        const alike = leaves(command).filter(takes).reduce((made, [path]) => put(made, path, named.get(nameOf(path))), command);
        if (await playInPlaceOf(i, emitter.by, [alike, command])) break;
      }
    }
  }

  async function playInPlaceOf(i, by, commands) {
    const [{ history }, { type }, seen] = [await stage.play(best.steps.slice(0, i)), best.steps[i].message, new Set()];
    for (let tries = 0; tries < COMMANDS_TRIED && seen.size < 25; tries++) {
      const step = { by, message: commands[tries] ?? variation.changed(commands[0], history) };
      const event = JSON.stringify((await stage.emitted(step, history)).find((one) => one.type === type));
      if (event && !seen.has(event) && (await accept({ steps: best.steps.with(i, step), when: best.when }))) return true;
      seen.add(event);
    }
    return false;
  }

  async function simplify([i, ...inner]) {
    const message = messages()[i];
    const [path, value, shape] = [[i, ...inner], at(message, inner), shapeAt(shapes[message.type], message, inner)];
    const first = inner.map((key) => (typeof key === 'number' ? 0 : key));
    const usual = at(plain[message.type], inner) ?? at(plain[message.type], first) ?? (shape?.optional ? undefined : shape?.plain);
    if (value === undefined || !shape || same(value, usual) || (await set(path, usual))) return;
    if (Array.isArray(value) && !shape.items) {
      for (let n = value.length - 1; n >= 0; n--) await set([...path, n], undefined);
    }
    const goal = usual ?? shape.plain;
    if (isNested(value) || shape.values || goal === null || typeof goal !== typeof value || same(value, goal)) return;
    const equals = leaves(messages()).filter(([own, item]) => same(item, value) && isFree(variation.shapeOf(messages()[own[0]], own.slice(1))));
    const twins = leaves(messages()).filter(([own, item]) => nameOf(own) === nameOf(path) && same(item, value));
    const setEach = (group, item) => accept(from(group.reduce((all, [own]) => put(all, own, item), messages())));
    const setAll = async (item) => (await setEach(twins, item)) || (typeof item === 'string' && equals.length > twins.length && setEach(equals, item));
    if (await setAll(goal)) return;
    if (typeof value === 'number') {
      await bisect(goal, value, Number.isInteger(goal) ? 1 : 0.01, (number) => set(path, Math.round(number * 100) / 100 + 0));
    } else if (value?.$bigint) {
      await bisect(Number(goal.$bigint), Number(value.$bigint), 1, (number) => set(path, { $bigint: String(number) }));
    } else if (!Number.isNaN(timeOf(value) + timeOf(goal))) {
      const units = value.length === 10 ? [DAY] : [DAY, DAY / 24, DAY / 1440];
      for (const unit of units) await bisect(timeOf(goal), timeOf(at(messages(), path)), unit, (time) => set(path, timeLike(value, time)));
    } else if (typeof value === 'string') {
      const others = [1, 2, 3, 4, 5].map((n) => numbered(goal, n));
      const isNumbered = others.includes(value) && /id$/i.test(nameOf(path));
      const times = Number.isNaN(timeOf(goal)) ? [] : leaves(messages()).map(([, item]) => timeOf(item)).filter(Number.isFinite);
      const plainer = [...times.map((time) => timeLike(goal, time)), ...(/id$/i.test(nameOf(path)) ? others : []), ...stage.brief.texts.filter((text) => text.length < value.length && value.includes(text)), 'x', ...others];
      for (const text of isNumbered ? others.slice(0, others.indexOf(value)) : plainer) {
        if (text === value || (await setAll(text))) return;
      }
      const sized = (length) => goal.padEnd(length, 'a').slice(0, length);
      if (!isNumbered && (await set(path, sized(value.length)))) await bisect(goal.length, value.length, 1, (length) => set(path, sized(length)));
    }
  }

  for (let round = 0, before; round < ROUNDS && !same(before, messages()); round++) {
    before = messages();
    if (round < 2) await playStatedEvents();
    await dropSteps();
    await mergeSteps();
    await moveTimesTogether();
    for (const [path] of [...places(messages())]) if (path.length > 1) await simplify(path);
  }
  return best;
}

/** Moves from `far`, which works, as near to `goal` as it can, in whole units from the goal. */
async function bisect(goal, far, unit, works) {
  const sign = Math.sign(far - goal);
  let [low, high] = [0, Math.ceil(Math.abs(far - goal) / unit - 1e-9)];
  if (Math.abs(high * unit - Math.abs(far - goal)) > 1e-9 && !(await works(goal + sign * high * unit))) {
    if (high < 2 || !(await works(goal + sign * --high * unit))) return;
  }
  while (high - low > 1) {
    const middle = Math.floor((low + high) / 2);
    if (await works(goal + sign * middle * unit)) high = middle;
    else low = middle;
  }
}
