export class Stock {
  private count = 0;

  receive(quantity: number): void {
    this.count += quantity;
  }

  available(): number {
    return this.count;
  }
}
