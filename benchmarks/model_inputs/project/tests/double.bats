@test "a number is doubled" {
  run "$BATS_TEST_DIRNAME/../bin/double.sh" 4
  [ "$status" -eq 0 ]
  [ "$output" = "8" ]
}
