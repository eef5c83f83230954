import assert from 'node:assert/strict';
import { describe, it } from 'node:test';
import { InMemoryProjectionSpec } from '@event-driven-io/emmett';
import { programmeProjection, rows } from './Programme';

const given = InMemoryProjectionSpec.for({ projection: programmeProjection });
const planned = (screeningId: string) => ({ type: 'ScreeningPlanned', data: { screeningId } });

describe('Programme', () => {
  it('spec: two screenings', () =>
    given([planned('s1')])
      .when([planned('s2')])
      .then(async ({ database }) => {
        assert.deepEqual(await rows(database), [
          { screeningId: 's1', free: 40 },
          { screeningId: 's2', free: 40 },
        ]);
      }));

  it('spec: nothing is planned', () =>
    given([])
      .when([])
      .then(async ({ database }) => {
        assert.deepEqual(await rows(database), []);
      }));
});
