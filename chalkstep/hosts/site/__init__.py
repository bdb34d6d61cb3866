"""The whole product as static files, with the engine in a web worker."""
