"""The part of the standard library of JavaScript that tests build their values with."""
