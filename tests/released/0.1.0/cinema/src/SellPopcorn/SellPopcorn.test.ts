import { describe, it } from 'node:test';
import { DeciderSpecification } from '@event-driven-io/emmett';
import { decide, evolve, initialState } from './SellPopcorn';

const given = DeciderSpecification.for({ decide, evolve, initialState });

describe('Sell Popcorn', () => {
  it('spec: a large tub', () => {
    given([])
      .when({ type: 'SellPopcorn', data: { size: 'large', toppings: ['salt'], soldOn: '2026-04-15' } })
      .then([{ type: 'PopcornSold', data: { size: 'large', price: { amount: 6.5, currency: 'EUR' } } }]);
  });
});
