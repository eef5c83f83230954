export function shippingCost(total: number): number {
  if (total <= 0) throw new Error("Cart is empty");
  return total >= 50 ? 0 : 5;
}
