"""Emmett's given/when/then chains as TypeScript."""

EMMETT = "@event-driven-io/emmett"
