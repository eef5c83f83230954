def split_bill(cents: int, people: int) -> list[int]:
    share, rest = divmod(cents, people)
    return [share + (person < rest) for person in range(people)]
