Feature: Book Seats

  # spec s-two
  Scenario: two seats
    Given the event "Screening planned"
    When the command "Book Seats"
      | seats |
      | 2     |
    Then the event "Seats booked"
      | price |
      | 18.5  |

  # spec s-three
  Scenario: three seats
    Given the event "Screening planned"
    When the command "Book Seats"
      | seats |
      | 3     |
    Then the event "Seats booked"
      | price |
      | 27    |

  # spec s-closed
  Scenario: the doors are shut
    Given nothing has happened
    When the command "Book Seats"
    Then it is refused with "Doors are shut"
# slicedrift checksum: eb0799878744
