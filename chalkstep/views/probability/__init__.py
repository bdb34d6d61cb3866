"""The probability page. It uses no data, and each of its topics has a folder of its own."""
