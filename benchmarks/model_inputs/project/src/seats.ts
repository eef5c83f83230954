export type Show = { capacity: number; sold: number };

export function sellSeats(show: Show, seats: number): Show {
  if (show.sold + seats > show.capacity) throw new Error("Not enough seats");
  return { ...show, sold: show.sold + seats };
}
