"""Fixtures that write a project in Java or Kotlin, and give what is read of it."""

import pytest

from tests.support.scenarios_read import scenarios_read

KOTLIN_MESSAGES = """package cinema
data class Book(val seats: Any?)
data class Planned(val room: String = "A", var free: Int = 9)
data class Booked(val seats: Int)
@JvmInline value class RoomId(val raw: String)
enum class Tier(val price: Int) { STALLS(5), BOX(9) }
const val MOST = 8
object Rooms { const val BIG = "big"; fun named(n: Int) = "room-$n" }
"""
JAVA_MESSAGES = {"Book": "int seats", "Booked": "int seats", "Planned": "String room"}


@pytest.fixture
def read_kotlin(project):
    """The scenarios of one Kotlin test file, which is given without its package."""
    project.write("src/main/kotlin/cinema/Messages.kt", KOTLIN_MESSAGES)

    def read(code):
        project.write("src/test/kotlin/cinema/BookTest.kt", f"package cinema\n{code}\n")
        return scenarios_read(project.root)

    return read


@pytest.fixture
def read_java(project):
    """The scenarios of one Java test file, which is given without its package."""
    for name, field in JAVA_MESSAGES.items():
        project.write(f"src/main/java/cinema/{name}.java", f"package cinema;\nrecord {name}({field}) {{}}\n")

    def read(code):
        project.write("src/test/java/cinema/BookTest.java", f"package cinema;\n{code}\n")
        return scenarios_read(project.root)

    return read
