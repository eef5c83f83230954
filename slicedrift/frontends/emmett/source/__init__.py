"""Reading what TypeScript source declares: messages, read models, deciders, projections, reactors and upcasters."""
