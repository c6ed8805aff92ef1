"""Tables as people save them: finding the header, and reading columns of text, numbers, dates and ids."""
