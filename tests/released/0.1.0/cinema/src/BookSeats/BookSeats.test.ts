import { describe, it } from 'node:test';
import { DeciderSpecification, ValidationError } from '@event-driven-io/emmett';
import { decide, evolve, initialState } from './BookSeats';

const given = DeciderSpecification.for({ decide, evolve, initialState });
const planned = { type: 'ScreeningPlanned', data: { screeningId: 's1' } };
const book = (seats: number) => ({ type: 'BookSeats', data: { screeningId: 's1', seats } });
const booked = (seats: number, price: number) => ({ type: 'SeatsBooked', data: { screeningId: 's1', seats, price } });

describe('Book Seats', () => {
  it('spec: two seats', () => {
    given([planned]).when(book(2)).then([booked(2, 18.5)]);
  });

  it('spec: three seats', () => {
    given([planned]).when(book(3)).then([booked(3, 27.75)]);
  });

  it('spec: the last seats', () => {
    given([planned, booked(38, 351.5)])
      .when(book(2))
      .then([booked(2, 18.5), { type: 'SoldOut', data: { screeningId: 's1', hall: 'Red' } }]);
  });

  it('spec: too many seats', () => {
    given([planned])
      .when(book(11))
      .thenThrows(ValidationError, (error) => error.message === 'At most ten seats a booking');
  });

  it('spec: too many seats', () => {
    given([planned, booked(38, 351.5)]).when(book(3)).thenThrows(ValidationError);
  });

  it('spec: no seats', () => {
    given([planned]).when(book(0)).thenNothingHappened();
  });

  it.skip('spec: a wheelchair space', () => {
    given([planned]).when(book(1)).then([booked(1, 0)]);
  });
});
