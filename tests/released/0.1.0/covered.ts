import { describe, it } from 'node:test';
import { DeciderSpecification } from '@event-driven-io/emmett';
import { decide, evolve, initialState } from './Rent';

describe('Rent', () => {
  const given = DeciderSpecification.for({ decide, evolve, initialState });

  it('spec: three hours', async () => {
    await given([{ type: 'Rented', data: { bikeId: 'b1', fee: 9 } }])
      .when({ type: 'Rent', data: { bikeId: 'b1', hours: 3 } })
      .then([{ type: 'Rented', data: { bikeId: 'b1', fee: 9 } }]);
  });

  // RECORDED from the code: this is what it does, not what it should do. Confirm it.
  it('spec: Rent - refuses when the rental is too long', async () => {
    await given([])
      .when({ type: 'Rent', data: { bikeId: 'b1', hours: 25 } })
      .thenThrows((error) => error.message === 'Rental is too long');
  });
});
