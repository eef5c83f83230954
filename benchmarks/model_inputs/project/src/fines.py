def late_fine(days_late: int) -> int:
    if days_late < 0:
        raise ValueError("Days cannot be negative")
    return min(2 * days_late, 20)
