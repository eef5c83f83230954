"""What the front ends for Java, Kotlin, Python and C# share."""
