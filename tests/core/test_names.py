import pytest

from slicedrift.core.names import NameIndex, as_title, is_identifier, name_key, title_key
from slicedrift.core.spelling import Speller


@pytest.mark.parametrize(
    "first, second",
    [
        ("slice: Book Seats", "book_seats"),
        ("Se\u0301ance", "SÉANCE"),
        ("Straße", "STRASSE"),
        ("Купить билет", "купитьБилет"),
    ],
)
def test_same_name(first, second):
    assert name_key(first) == name_key(second) != ""


@pytest.mark.parametrize("first, second", [("Hall 1", "Hall 2"), ("Séance", "Seance"), ("予約", "取消"), ("कि", "की")])
def test_other_name(first, second):
    assert name_key(first) != name_key(second)


@pytest.mark.parametrize(
    "name, found",
    [
        ("Premiere", "Premiere"),
        ("PremiereEvent", "Premiere Event"),
        ("PremiereProjection", "Premiere"),
        ("Book", "Book Command"),
        ("BookSpecification", "Book Command"),
    ],
)
def test_an_exact_name_beats_one_without_its_ending(name, found):
    assert NameIndex((title, title) for title in ("Premiere", "Premiere Event", "Book Command")).find(name) == [found]


@pytest.mark.parametrize(
    "first, second, same",
    [
        ("spec: Book Seats – It’s “full”.", "it's  'full'", True),
        ("BookSeats: spec: too late", "Too late", True),
        ("spec: Book Seats - book seats twice", "Book seats twice", True),
        ("spec: Book Seats - scenario", "", True),
        ("Book Seats - -1 seats", "Book Seats - 1 seats", False),
        ("seats > 9", "seats < 9", False),
        ("Book Seatsx", "x", False),
    ],
)
def test_titles(first, second, same):
    assert (title_key(first, ("bookseats",)) == title_key(second, ("bookseats",))) is same


def test_words():
    assert [as_title(name) for name in ("PDFTicketSent", "seats_booked")] == ["PDF Ticket Sent", "seats booked"]
    assert list(filter(is_identifier, ["id", "hallID", "hall id", "hall_id", "paid", "idea"])) == [
        "id",
        "hallID",
        "hall id",
        "hall_id",
    ]


@pytest.mark.parametrize("others", [0, 500])
def test_the_nearest_name(others):
    speller = Speller(["Seats booked", *(f"Hall {number} cleaned" for number in range(others))])
    assert (speller.nearest("SeetsBooked"), speller.nearest("Xylophone")) == ("Seats booked", None)
