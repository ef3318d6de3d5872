"""The server's own pages. The extension's panel is built from the same modules in `static`."""
