"""The static site: the Lab that runs inside a browser, and the builder of its files."""
