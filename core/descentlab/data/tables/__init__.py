"""Users' own tables: from a file, pasted text or a DataFrame to a Dataset."""
