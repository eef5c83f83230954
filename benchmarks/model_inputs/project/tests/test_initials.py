from initials import initials


def test_each_word_gives_a_letter():
    assert initials("Ada Lovelace") == "AL"
