"""`story serve`: the two steps of `story` over HTTP. It needs the extra `serve`."""
