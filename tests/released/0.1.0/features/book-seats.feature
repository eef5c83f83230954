Feature: Book seats

  Scenario: two seats
    Given a screening
    When I book 2 seats
    Then I pay 18
# slicedrift checksum: e484e1c31e8a
