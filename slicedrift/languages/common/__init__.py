"""What Java, Kotlin, Python and C# share: one small form that each grammar is lowered to, and its evaluator."""
