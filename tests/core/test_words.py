import pytest

from slicedrift.core.words import telling_title_words, telling_words


@pytest.mark.parametrize(
    "first, second",
    [
        ("Unknown course", "throws when the course is unknown"),
        ("SEAT_TAKEN", "seatTaken"),
        ("Screenings are cancelled", "the screening is cancelling"),
        ("seat isn't free", "Seat is not free"),
        ("cannot book twice", "can’t book twice"),
        ("no seats", "without a seat"),
        ("seats ≥ 9", "seats >= 9"),
        ("Säle „belegt“", "säle belegt"),
    ],
)
def test_the_same_words(first, second):
    assert telling_words(first) == telling_words(second) != set()


@pytest.mark.parametrize(
    "first, second",
    [
        ("seat free", "seat not free"),
        ("seats = -1", "seats = 1"),
        ("seats < 1", "seats > 1"),
        ("checked in", "checked out"),
        ("plan A", "plan B"),
        ("payment failed", "payment refused"),
    ],
)
def test_neither_holds_the_other(first, second):
    ours, theirs = telling_words(first), telling_words(second)
    assert not ours <= theirs and not theirs <= ours


def test_a_title_loses_its_prefix_and_the_slices_name():
    title = "spec: BookSeats - is rejected if the hall is closed"
    assert telling_title_words(title, ("bookseats",)) == telling_words("closed hall")
    assert telling_title_words("spec: Book Seats - scenario", ("bookseats",)) == set()
