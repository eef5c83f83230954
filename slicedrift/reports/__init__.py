"""An analysis as text, one module a format. Nothing here prints."""
