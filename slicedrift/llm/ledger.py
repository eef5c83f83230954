"""Tokens and cost, of this run and of this month."""

import json
import math
from datetime import UTC, datetime
from pathlib import Path

from slicedrift.core.errors import UsageError
from slicedrift.core.text import count
from slicedrift.llm.endpoint import Endpoint


class Ledger:
    def __init__(self, file: Path, endpoint: Endpoint) -> None:
        self._file, self._endpoint = file, endpoint
        self.calls = self.cached = self.tokens_in = self.tokens_out = 0

    @property
    def cost(self) -> float:
        return self._endpoint.cost(self.tokens_in, self.tokens_out)

    def add(self, tokens_in: int, tokens_out: int) -> None:
        self.calls += 1
        self.tokens_in += tokens_in
        self.tokens_out += tokens_out
        entry = {
            "time": datetime.now(UTC).isoformat(timespec="seconds"),
            "model": self._endpoint.model,
            "tokens_in": tokens_in,
            "tokens_out": tokens_out,
            "cost": self._endpoint.cost(tokens_in, tokens_out),
        }
        with self._file.open("a", encoding="utf-8") as file:
            file.write(json.dumps(entry) + "\n")

    def this_month(self) -> float:
        month, spent = datetime.now(UTC).strftime("%Y-%m"), 0.0
        lines = self._file.read_bytes().splitlines() if self._file.exists() else []
        for number, line in enumerate(lines, 1):
            try:
                entry = json.loads(line) if line.strip() else None
                spent += float(entry["cost"]) if entry and entry["time"].startswith(month) else 0
            except (ValueError, LookupError, TypeError, AttributeError):
                spent = math.nan
            if math.isnan(spent):
                raise UsageError(
                    f"{self._file}:{number} is damaged, so the month's cost is not known: mend or delete that line"
                )
        return spent

    def why_not(self, prompt: str) -> str | None:
        """Set if the dearest reply could pass a budget. No token is shorter than a byte."""
        endpoint = self._endpoint
        most = endpoint.cost(len(prompt.encode()) + 50, endpoint.max_tokens)
        spent = {"run-budget": self.cost, "month-budget": self.this_month() if endpoint.month_budget is not None else 0}
        for (name, so_far), budget in zip(spent.items(), (endpoint.run_budget, endpoint.month_budget), strict=True):
            if budget is not None and so_far + most > budget:
                return (
                    f"the {name} of {budget:g} could be passed: {so_far:.4f} is spent, and a call may cost {most:.4f}"
                )
        return None

    def __str__(self) -> str:
        cost = f"cost {self.cost:.4f}" if self._endpoint.prices else "cost unknown, as no prices are set"
        calls = f"{count(self.calls, 'call')}, {self.cached} from the cache"
        model = f"Model {self._endpoint.model} at {self._endpoint.host}"
        return f"{model}: {calls}; {self.tokens_in:,} tokens in, {self.tokens_out:,} out; {cost}."
