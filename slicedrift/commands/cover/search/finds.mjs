// From a search to its finds: one small scenario for each path that the tests miss, and for each bug.
import { placeOf } from './blocks.mjs';
import { isBug } from './decider.mjs';
import { Explorer } from './explore.mjs';
import { shrunk } from './shrink.mjs';
import { Stage } from './stage.mjs';
import { at, put, same } from './values.mjs';
import { Dice, Variation } from './variation.mjs';

const WORLDS = 120;
const FILLINGS = 300;
const isRule = (feature) => feature.startsWith('rule ');
const stated = ({ given, when }) => ({ steps: given.map((message) => ({ message })), when });

export async function search(deciders, brief) {
  const stage = new Stage(deciders, brief);
  const variation = new Variation(new Dice(brief.seed), brief);
  const explorer = new Explorer(stage, variation);
  const tested = [];
  for (const scenario of brief.scenarios) tested.push(await stage.trial(stated(scenario)));
  if (tested.length && tested.every((trial) => isBug(trial.outcome))) {
    return { problem: `its own tests cannot be replayed (${tested[0].outcome.text ?? 'they hang'}), so the types of its messages are not understood` };
  }
  const bare = (await stage.openings()).flatMap((steps) => brief.cast[brief.target].commands.map((type) => ({ steps, when: brief.plain[type] })));
  for (const seed of [...[...brief.scenarios, ...brief.specs].map(stated), ...bare]) await explorer.attempt(seed);
  if (!explorer.best.size) return { problem: 'Node reports no coverage of its source file' };
  await explorer.explore(performance.now() + brief.seconds * 1000);

  const specs = [];
  for (const spec of brief.specs) specs.push(await answersTo(spec, stage, variation));
  const isMissed = (point) => !isRule(point) && ((place) => brief.missedLines[place.file]?.includes(place.line))(placeOf(point));
  const covered = new Set(tested.flatMap((trial) => (isBug(trial.outcome) ? [] : [...stage.features(trial).keys()])).filter((point) => !isMissed(point)));
  const rank = ([feature, trial]) => [!feature.startsWith('bug '), isRule(feature), feature.startsWith('!'), explorer.price(trial)];
  const wanted = [...explorer.best].sort((a, b) => rank(a).map((part, i) => part - rank(b)[i]).find(Boolean) ?? 0);
  const finds = [];
  for (const [feature, start] of wanted) {
    const find = covered.has(feature) ? null : await findFor(feature, start, explorer);
    if (!find) continue;
    finds.push({ ...find, points: find.points.filter((point) => !covered.has(point)) });
    for (const point of find.points) covered.add(point);
  }
  return { finds, specs, tries: explorer.tries };
}

async function findFor(feature, start, explorer) {
  const { stage } = explorer;
  const shows = async (candidate) => {
    const trial = await stage.trial(candidate);
    return stage.features(trial).has(feature) && (trial.isSteady || !start.isSteady) ? trial : null;
  };
  let trial = await shrunk(start, explorer, shows);
  if (trial.outcome.kind === 'hang' && !(await stage.target.reallyHangs(trial.given, trial.when))) return null;
  if (!isBug(trial.outcome) && !isRule(feature)) trial = (await telling(trial, explorer, shows)) ?? trial;
  const { given, when, outcome } = trial;
  const steady = isBug(outcome) ? outcome : await stage.target.steady(given, when, outcome, WORLDS);
  return {
    given,
    when,
    outcome: steady ?? outcome,
    isSteady: Boolean(steady),
    isInvented: stage.invented(trial.steps) > 0 || Boolean(outcome.isInEvolve && trial.stated),
    sharesPath: isRule(feature),
    place: isBug(outcome) || isRule(feature) ? outcome.place : { ...placeOf(feature), isPassedBy: feature.startsWith('!') },
    points: [...stage.features(trial).keys()],
  };
}

/** A test that only runs through a branch of `evolve` checks little. This seeks one whose outcome turns on that event. */
async function telling(trial, { stage, variation, corpus }, shows) {
  const [type, step] = [trial.given.at(-1)?.type, trial.steps.at(-1)];
  if (!type || (await stage.dependsOn(type, trial))) return null;
  const tells = async (candidate) => (await stage.dependsOn(type, candidate)) && shows(candidate);
  for (const other of corpus.filter((one) => stage.invented(one.steps) <= stage.invented(trial.steps) && !isBug(one.outcome)).sort((a, b) => a.size - b.size)) {
    const messages = [step.message, variation.fitted(step.message, other.history), variation.fitted(step.message, other.history)];
    for (const message of messages) {
      const found = await tells({ steps: [...other.steps, { ...step, message }], when: other.when });
      if (found) return shrunk(found, { stage, variation }, tells);
    }
  }
  return null;
}

/** What the code makes of a spec: first with plain values for its blanks, then with others. */
async function answersTo({ given, when, blanks }, stage, variation) {
  const first = await stage.trial(stated({ given, when }));
  const outcomes = [first.outcome];
  let messages = [...given, when];
  for (let tries = blanks.length ? FILLINGS : 0; tries && stage.target.hangs < 60; tries--) {
    if (tries % 6 === 0) messages = [...given, when];
    const [i, ...path] = variation.dice.pick(blanks);
    for (let again = 0, before = messages; again < 10 && same(before, messages); again++) {
      const other = variation.changed(messages[i], messages);
      if (!same(at(other, path), at(messages[i], path))) messages = put(messages, [i, ...path], at(other, path));
    }
    const outcome = await stage.target.run(messages.slice(0, -1), messages.at(-1));
    if (!outcomes.some((one) => same(one, outcome))) outcomes.push(outcome);
  }
  return { outcomes, points: [...stage.features(first).keys()] };
}
