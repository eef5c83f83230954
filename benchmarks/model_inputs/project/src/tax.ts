export function withTax(net: number): number {
  return net + net / 5;
}
