"""A title from the design as a name in TypeScript."""

from slicedrift.core.names import bare_title, split_words


def pascal_case(title: str) -> str:
    """Always a valid identifier."""
    words = ("".join(filter(str.isalnum, word)) for word in split_words(bare_title(title)))
    name = "".join(word[:1].upper() + word[1:] for word in words)[:80]
    if name.isidentifier():
        return name
    return f"Slice{''.join(filter(str.isascii, name))}"


def camel_case(title: str) -> str:
    if title.isupper():
        title = title.lower()
    name = pascal_case(title)
    return name[0].lower() + name[1:]


def snake_case(name: str) -> str:
    return "_".join(split_words(name)).lower()
