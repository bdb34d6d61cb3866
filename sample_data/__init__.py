"""Built-in data: seeded shapes, real tables and textbook examples."""
