"""Axon 4 and Axon 5, in Java and Kotlin, under JUnit or TestNG."""
